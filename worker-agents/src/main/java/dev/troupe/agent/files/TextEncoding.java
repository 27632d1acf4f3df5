package dev.troupe.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a text file is stored. A byte order mark (BOM) names the encoding, and a file without one is UTF-8.
 *
 * @param bomBytes the length of the file's BOM, or 0 if it has none
 */
record TextEncoding(Charset charset, int bomBytes) {
    static final String BOM = "\uFEFF";

    /** Git looks this far for the NUL that makes a file binary. */
    static final int BINARY_SAMPLE_BYTES = 8000;

    /** UTF-32LE comes before UTF-16LE, whose mark is the start of its own. */
    private static final List<Charset> MARKED = Stream.of("UTF-8", "UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE")
            .map(Charset::forName)
            .toList();

    static TextEncoding of(byte[] bytes) {
        for (Charset charset : MARKED) {
            byte[] bom = BOM.getBytes(charset);
            if (bytes.length >= bom.length && Arrays.equals(bytes, 0, bom.length, bom, 0, bom.length)) {
                return new TextEncoding(charset, bom.length);
            }
        }
        return new TextEncoding(UTF_8, 0);
    }

    /** The size of an ASCII character. */
    int unitBytes() {
        return charset.equals(UTF_8) ? 1 : bomBytes;
    }

    /** The ASCII character that starts at this byte, or -1 if the unit there is anything else. */
    int asciiAt(byte[] bytes, int at) {
        int unit = unitBytes();
        int low = unit > 1 && charset.name().endsWith("BE") ? unit - 1 : 0;
        for (int i = 0; i < unit; i++) {
            if (i == low ? bytes[at + i] < 0 : bytes[at + i] != 0) {
                return -1;
            }
        }
        return bytes[at + low];
    }

    /** What is not valid in this encoding becomes U+FFFD. */
    String decode(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, charset);
    }

    boolean isBinary(byte[] bytes) {
        int head = Math.min(bytes.length, BINARY_SAMPLE_BYTES);
        return decode(bytes, bomBytes, head).indexOf('\0') >= 0
                && (unitBytes() > 1 || !FileKinds.isTextDespiteNul(bytes, head));
    }
}
