package dev.troupe.agent.files;

import dev.troupe.support.text.Text;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file's text, and what it takes to store other text the same way. */
public final class TextFile {
    static final TextFile EMPTY = new TextFile(new byte[0], Encoding.UTF8);
    private static final Pattern NOT_ASCII = Pattern.compile("[^\\x00-\\x7F]+");

    private final byte[] bytes;
    private final Encoding encoding;
    private final int bomBytes;
    private final String text;

    private TextFile(byte[] bytes, Encoding encoding) {
        this.bytes = bytes;
        this.encoding = encoding;
        this.bomBytes = encoding.bomBytes(bytes);
        this.text = encoding.decode(bytes, bomBytes, bytes.length);
    }

    /** The text with its own line ends, no BOM, and U+FFFD for what cannot be decoded. Null if the bytes are binary. */
    public static @Nullable String textOf(byte[] bytes) {
        TextFile file = of(bytes);
        return file == null ? null : shown(file.text);
    }

    static @Nullable TextFile of(byte[] bytes) {
        Encoding encoding = EncodingDetector.detect(bytes);
        return encoding == null ? null : new TextFile(bytes, encoding);
    }

    /** Decoded text as a model may see it, at the same length. */
    static String shown(String decoded) {
        char[] shown = null;
        int at = 0;
        while (at < decoded.length()) {
            int character = decoded.codePointAt(at);
            if (character == 0 || Encoding.isSurrogate(character)) {
                shown = shown == null ? decoded.toCharArray() : shown;
                shown[at] = Encoding.UNREADABLE;
            }
            at += Character.charCount(character);
        }
        return shown == null ? decoded : new String(shown);
    }

    /** Gives each U+FFFD that a model copied from {@code original} the bytes that it stood for. */
    static String restoreUnreadable(String original, String replacement) {
        String shown = replacement.indexOf(Encoding.UNREADABLE) < 0 ? original : shown(original);
        if (shown.equals(original)) {
            return replacement;
        }
        char[] restored = replacement.toCharArray();
        int from = shown.indexOf(Encoding.UNREADABLE);
        int to = replacement.indexOf(Encoding.UNREADABLE);
        while (from >= 0 && to >= 0) {
            restored[to] = original.charAt(from);
            from = shown.indexOf(Encoding.UNREADABLE, from + 1);
            to = replacement.indexOf(Encoding.UNREADABLE, to + 1);
        }
        if (from >= 0 || to >= 0) {
            throw new ToolError("U+FFFD stands for bytes of this file that are not text, and it is unclear which of"
                    + " them to keep. Use edit on the text between them.");
        }
        return new String(restored);
    }

    /** Decoded without loss, so it may hold lone surrogates. */
    String text() {
        return text;
    }

    /** The file keeps its own BOM, so a model's copy of it is dropped. */
    String withoutBom(String given) {
        return bomBytes > 0 && !given.isEmpty() && given.charAt(0) == Encoding.BOM ? given.substring(1) : given;
    }

    /** The places in the text that are inside a character of a multi-byte code page. */
    BitSet insideCharacters() {
        return encoding.isMultiByteCodePage() ? MultiByte.trailBytes(encoding, bytes) : new BitSet();
    }

    /** False for the rare file whose bytes would not survive {@link #edited}: UTF-32 with an invalid unit. */
    boolean isLossless() {
        return encoding.unitBytes < 4 || Arrays.equals(edited(text), bytes);
    }

    /** @throws ToolError if this file cannot store the text */
    void checkHolds(String given) {
        given.codePoints()
                .filter(character -> !encoding.holds(character))
                .findFirst()
                .ifPresent(character -> {
                    String code = String.format(Locale.ROOT, "U+%04X", character);
                    throw Encoding.isSurrogate(character)
                            ? new ToolError(
                                    "The text holds " + code + ", half of a surrogate pair. Send whole characters.")
                            : cannotHold("'" + Character.toString(character) + "' (" + code + ")");
                });
        if (encoding.isMultiByteCodePage()) {
            // The code page is a guess, so only bytes that the file already has are known to mean something.
            Matcher run = NOT_ASCII.matcher(given);
            while (run.find()) {
                if (!text.contains(run.group())) {
                    throw cannotHold("'" + Text.line(run.group(), 20) + "'");
                }
            }
            if (!MultiByte.isWhole(encoding, encoding.encode(given))) {
                throw cannotHold("half of a character");
            }
        }
    }

    /** The bytes of a new text, with this file's encoding and BOM. */
    byte[] rewritten(String newText) {
        return store(newText, 0);
    }

    /** As {@link #rewritten}, and bytes after the last whole unit stay too. */
    byte[] edited(String newText) {
        return store(newText, bytes.length % encoding.unitBytes);
    }

    private byte[] store(String newText, int tailBytes) {
        byte[] body = encoding.encode(newText);
        return ByteBuffer.allocate(bomBytes + body.length + tailBytes)
                .put(bytes, 0, bomBytes)
                .put(body)
                .put(bytes, bytes.length - tailBytes, tailBytes)
                .array();
    }

    private ToolError cannotHold(String what) {
        return new ToolError("Nothing was changed: the file is in " + encoding.label + ", and " + what
                + " cannot be stored in it. Use ASCII or an escape of the file's language, or convert with iconv in"
                + " bash.");
    }
}
