package dev.troupe.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;

/**
 * How text is stored. Unlike a {@link Charset}, it loses nothing: encoding what was decoded gives the same bytes.
 *
 * <p>A byte that is not UTF-8 decodes to a lone surrogate, U+DC00 plus the byte. Legacy code pages cannot be told
 * apart for sure, so all of them decode a byte to a character, as Windows-1252 does.
 */
enum Encoding {
    UTF8("UTF-8", 1, false),
    UTF16_LITTLE("UTF-16LE", 2, false),
    UTF16_BIG("UTF-16BE", 2, true),
    UTF32_LITTLE("UTF-32LE", 4, false),
    UTF32_BIG("UTF-32BE", 4, true),
    SINGLE_BYTE("Windows-1252 or a similar code page", 1, false),
    SHIFT_JIS("a multi-byte code page such as Shift-JIS", 1, false),
    DOUBLE_BYTE("a multi-byte code page such as GBK", 1, false);

    static final char BOM = '\uFEFF';
    static final char UNREADABLE = '\uFFFD';
    private static final int STRAY_BYTES = 0xDC00;
    private static final String CODE_PAGE = codePage();

    final String label;
    final int unitBytes;
    private final boolean bigEndian;

    Encoding(String label, int unitBytes, boolean bigEndian) {
        this.label = label;
        this.unitBytes = unitBytes;
        this.bigEndian = bigEndian;
    }

    boolean isMultiByteCodePage() {
        return this == SHIFT_JIS || this == DOUBLE_BYTE;
    }

    boolean isCodePage() {
        return this == SINGLE_BYTE || isMultiByteCodePage();
    }

    boolean holds(int codePoint) {
        return isCodePage() ? CODE_PAGE.indexOf(codePoint) >= 0 : !isSurrogate(codePoint);
    }

    static boolean isSurrogate(int codePoint) {
        return codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
    }

    int unitAt(byte[] bytes, int at) {
        int unit = 0;
        for (int i = 0; i < unitBytes; i++) {
            unit |= (bytes[at + i] & 0xFF) << shift(i);
        }
        return unit;
    }

    /** The length of the byte order mark that the bytes start with, or 0. */
    int bomBytes(byte[] bytes) {
        if (isCodePage()) {
            return 0;
        }
        byte[] bom = encode(String.valueOf(BOM));
        return bytes.length >= bom.length && Arrays.equals(bytes, 0, bom.length, bom, 0, bom.length) ? bom.length : 0;
    }

    /** Bytes after the last whole unit are left out. */
    String decode(byte[] bytes, int from, int to) {
        if (this == UTF8) {
            String text = new String(bytes, from, to - from, UTF_8);
            return text.indexOf(UNREADABLE) < 0 ? text : decodeWithStrays(ByteBuffer.wrap(bytes, from, to - from));
        }
        StringBuilder text = new StringBuilder((to - from) / unitBytes);
        for (int at = from; at + unitBytes <= to; at += unitBytes) {
            int unit = unitAt(bytes, at);
            int character = isCodePage() ? CODE_PAGE.charAt(unit) : unit;
            text.appendCodePoint(Character.isValidCodePoint(character) ? character : UNREADABLE);
        }
        return text.toString();
    }

    /** @param text made of what {@link #decode} gave and of characters that this encoding {@link #holds} */
    byte[] encode(String text) {
        if (this == UTF8) {
            return encodeWithStrays(text);
        }
        ByteBuffer bytes = ByteBuffer.allocate(
                unitBytes == 4 ? 4 * text.codePointCount(0, text.length()) : unitBytes * text.length());
        (unitBytes == 4 ? text.codePoints() : text.chars()).forEach(character -> {
            int unit = isCodePage() && character >= 0x80 ? CODE_PAGE.indexOf(character, 0x80) : character;
            for (int i = 0; i < unitBytes; i++) {
                bytes.put((byte) (unit >> shift(i)));
            }
        });
        return bytes.array();
    }

    private int shift(int byteInUnit) {
        return 8 * (bigEndian ? unitBytes - 1 - byteInUnit : byteInUnit);
    }

    private static String decodeWithStrays(ByteBuffer bytes) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        CharBuffer text = CharBuffer.allocate(bytes.remaining());
        while (decoder.decode(bytes, text, true).isError()) {
            text.put((char) (STRAY_BYTES + (bytes.get() & 0xFF)));
        }
        return text.flip().toString();
    }

    private static byte[] encodeWithStrays(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
        int start = 0;
        int at = 0;
        while (at < text.length()) {
            int character = text.codePointAt(at);
            if (isSurrogate(character)) {
                bytes.writeBytes(text.substring(start, at).getBytes(UTF_8));
                bytes.write(character - STRAY_BYTES);
                start = at + 1;
            }
            at += Character.charCount(character);
        }
        bytes.writeBytes(text.substring(start).getBytes(UTF_8));
        return bytes.toByteArray();
    }

    /** Windows-1252, with its five unused bytes standing for themselves. */
    private static String codePage() {
        Charset windows = Charset.forName("windows-1252");
        StringBuilder page = new StringBuilder();
        for (int value = 0; value < 256; value++) {
            char character = new String(new byte[] {(byte) value}, windows).charAt(0);
            page.append(character == UNREADABLE ? (char) value : character);
        }
        return page.toString();
    }
}
