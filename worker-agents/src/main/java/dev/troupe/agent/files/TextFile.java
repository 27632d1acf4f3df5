package dev.troupe.agent.files;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A file's text, and what it takes to store other text the same way.
 *
 * <p>A file that is not valid in its encoding, such as one in a legacy code page, can be changed too. Only its ASCII is
 * understood: every other unit reads as U+FFFD, and is copied unchanged.
 */
public final class TextFile {
    static final TextFile EMPTY = new TextFile(new byte[0], TextEncoding.of(new byte[0]));
    private static final char UNREADABLE = '\uFFFD';

    private final byte[] bytes;
    private final TextEncoding encoding;
    private final boolean valid;
    private final String text;

    private TextFile(byte[] bytes, TextEncoding encoding) {
        this.bytes = bytes;
        this.encoding = encoding;
        String decoded = encoding.decode(bytes, encoding.bomBytes(), bytes.length);
        this.valid = Arrays.equals(rewritten(decoded), bytes);
        this.text = valid ? decoded : asciiOf(bytes, encoding);
    }

    /** The text with its own line ends, no BOM, and U+FFFD for what cannot be decoded. Null if the bytes are binary. */
    public static @Nullable String textOf(byte[] bytes) {
        TextEncoding encoding = TextEncoding.of(bytes);
        return encoding.isBinary(bytes) ? null : shown(encoding.decode(bytes, encoding.bomBytes(), bytes.length));
    }

    /** Null if the bytes are binary. */
    static @Nullable TextFile of(byte[] bytes) {
        TextEncoding encoding = TextEncoding.of(bytes);
        return encoding.isBinary(bytes) ? null : new TextFile(bytes, encoding);
    }

    private static String asciiOf(byte[] bytes, TextEncoding encoding) {
        StringBuilder text = new StringBuilder();
        for (int at = encoding.bomBytes(); at + encoding.unitBytes() <= bytes.length; at += encoding.unitBytes()) {
            int ascii = encoding.asciiAt(bytes, at);
            text.append(ascii < 0 ? UNREADABLE : (char) ascii);
        }
        return text.toString();
    }

    /** The text as a model is shown it, which has the same length and no NUL. */
    static String shown(String decoded) {
        return decoded.replace('\0', UNREADABLE);
    }

    /** Turns each U+FFFD that a model copied from {@code original} back into the character that it stood for. */
    static String restoreUnreadable(String original, String replacement) {
        String shown = replacement.indexOf(UNREADABLE) < 0 ? original : shown(original);
        if (shown.equals(original)) {
            return replacement;
        }
        char[] restored = replacement.toCharArray();
        int from = shown.indexOf(UNREADABLE);
        int to = replacement.indexOf(UNREADABLE);
        while (from >= 0 && to >= 0) {
            restored[to] = original.charAt(from);
            from = shown.indexOf(UNREADABLE, from + 1);
            to = replacement.indexOf(UNREADABLE, to + 1);
        }
        if (from >= 0 || to >= 0) {
            throw new ToolError("U+FFFD stands for bytes of this file that are not text, and it is unclear which of"
                    + " them to keep. Use edit on the text between them.");
        }
        return new String(restored);
    }

    String text() {
        return text;
    }

    /** The file keeps its own BOM, so a model's copy of it is dropped. */
    String withoutBom(String given) {
        return encoding.bomBytes() > 0 && given.startsWith(TextEncoding.BOM) ? given.substring(1) : given;
    }

    /** Whether the ASCII character at this index of the text may be the second byte of one in Shift-JIS, GBK or Big5. */
    boolean mayBeInsideCharacter(int index) {
        return !valid
                && encoding.bomBytes() == 0
                && index > 0
                && text.charAt(index - 1) == UNREADABLE
                && text.charAt(index) >= '@';
    }

    /** @throws ToolError if it is not known which bytes this text would have in this file */
    void checkHolds(String name, String given) {
        for (int character : given.codePoints().filter(code -> code >= 0x80).toArray()) {
            if (Character.getType(character) == Character.SURROGATE) {
                throw new ToolError(
                        "The text holds " + codeOf(character) + ", half of a surrogate pair. Send whole characters.");
            }
            if (!valid) {
                throw new ToolError("Nothing was changed: " + name + " is not valid " + encoding.charset()
                        + ", so its encoding is unknown, and your text holds '" + Character.toString(character) + "' ("
                        + codeOf(character)
                        + "), which is not ASCII. Use edit on the ASCII text around such characters,"
                        + " write an escape of the file's language, or use iconv in bash.");
            }
        }
    }

    private static String codeOf(int character) {
        return String.format(Locale.ROOT, "U+%04X", character);
    }

    /** The bytes of a new text, with this file's encoding and BOM. */
    byte[] rewritten(String newText) {
        return ((encoding.bomBytes() > 0 ? TextEncoding.BOM : "") + newText).getBytes(encoding.charset());
    }

    /** The bytes of {@link #text} after an edit. Every byte outside the replaced ranges is as it was. */
    byte[] edited(String newText) {
        if (valid) {
            return rewritten(newText);
        }
        // The edit only took out and put in ASCII, so the new text has the same unreadable units in the same order.
        int unit = encoding.unitBytes();
        int tail = (bytes.length - encoding.bomBytes()) % unit;
        byte[] ascii = rewritten(newText.replace(UNREADABLE, '?'));
        byte[] spliced = Arrays.copyOf(ascii, ascii.length + tail);
        int from = -1;
        for (int to = newText.indexOf(UNREADABLE); to >= 0; to = newText.indexOf(UNREADABLE, to + 1)) {
            from = text.indexOf(UNREADABLE, from + 1);
            System.arraycopy(bytes, encoding.bomBytes() + from * unit, spliced, encoding.bomBytes() + to * unit, unit);
        }
        System.arraycopy(bytes, bytes.length - tail, spliced, ascii.length, tail);
        return spliced;
    }
}
