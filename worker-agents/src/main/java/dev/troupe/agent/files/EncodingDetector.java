package dev.troupe.agent.files;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells a file's encoding from its first bytes. A wrong guess garbles what is shown, never what is stored. */
final class EncodingDetector {
    static final int SAMPLE_BYTES = 4 << 20;

    /** Git looks this far for the NUL that makes a file binary. */
    static final int BINARY_SAMPLE_BYTES = 8000;

    private static final List<Encoding> WIDE =
            List.of(Encoding.UTF32_LITTLE, Encoding.UTF32_BIG, Encoding.UTF16_LITTLE, Encoding.UTF16_BIG);

    private EncodingDetector() {}

    /** Null if the bytes are binary. */
    static @Nullable Encoding detect(byte[] bytes) {
        int head = Math.min(bytes.length, BINARY_SAMPLE_BYTES);
        if (head >= 2 && (bytes[0] == 0 || (bytes[0] & 0xFE) == 0xFE)) {
            for (Encoding wide : WIDE) {
                if (wide.bomBytes(bytes) > 0) {
                    return wide.decode(bytes, 0, head).indexOf('\0') < 0 ? wide : null;
                }
            }
        }
        for (int at = 0; at < head; at++) {
            if (bytes[at] == 0) {
                Encoding wide = wideWithoutBom(bytes, head);
                return wide == null && FileKinds.isTextDespiteNul(bytes, head) ? narrow(bytes) : wide;
            }
        }
        return narrow(bytes);
    }

    private static @Nullable Encoding wideWithoutBom(byte[] bytes, int head) {
        Encoding best = null;
        long bestScore = 0;
        for (Encoding wide : WIDE) {
            long score = bytes.length % wide.unitBytes == 0 ? score(wide, bytes, head) : 0;
            if (score > bestScore) {
                best = wide;
                bestScore = score;
            }
        }
        return best;
    }

    /** How many ASCII characters this reading gives, or 0 if it does not give text. */
    private static long score(Encoding wide, byte[] bytes, int head) {
        String text = wide.decode(bytes, 0, head);
        boolean cutInPair = head < bytes.length && Character.isHighSurrogate(text.charAt(text.length() - 1));
        if (text.substring(0, text.length() - (cutInPair ? 1 : 0)).codePoints().anyMatch(EncodingDetector::isNoise)) {
            return 0;
        }
        long ascii = text.chars().filter(character -> character < 0x80).count();
        // Any ASCII with a NUL in it also reads as Chinese in UTF-16, so other scripts need more proof:
        // a line end, and either a byte that is not ASCII or Cyrillic, whose bytes all are.
        boolean hasLines = text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0;
        boolean otherScript = hasLines
                && text.chars()
                        .anyMatch(character -> (character & 0x8080) != 0
                                || Character.UnicodeBlock.CYRILLIC.equals(Character.UnicodeBlock.of(character)));
        return wide.unitBytes == 4 || ascii * 2 > text.length() || otherScript ? ascii : 0;
    }

    private static boolean isNoise(int character) {
        return (character < ' ' && "\t\n\f\r\033".indexOf(character) < 0)
                || Encoding.isSurrogate(character)
                || (character >= Encoding.UNREADABLE && character <= Character.MAX_VALUE);
    }

    private static Encoding narrow(byte[] bytes) {
        int end = Math.min(bytes.length, SAMPLE_BYTES);
        int firstHigh = 0;
        while (firstHigh < end && bytes[firstHigh] >= 0) {
            firstHigh++;
        }
        if (firstHigh == end || Encoding.UTF8.bomBytes(bytes) > 0) {
            return Encoding.UTF8;
        }
        String text = Encoding.UTF8.decode(bytes, firstHigh, end);
        int strays = 0;
        int valid = 0;
        int at = 0;
        while (at < text.length()) {
            int character = text.codePointAt(at);
            strays += Encoding.isSurrogate(character) ? 1 : 0;
            valid += character >= 0x80 && !Encoding.isSurrogate(character) ? 1 : 0;
            at += Character.charCount(character);
        }
        // Multi-byte code pages hold some valid UTF-8 by chance.
        if (valid >= 2 * strays) {
            return Encoding.UTF8;
        }
        for (Encoding candidate : List.of(Encoding.SHIFT_JIS, Encoding.DOUBLE_BYTE)) {
            if (MultiByte.fits(candidate, bytes, end, end == SAMPLE_BYTES)) {
                return candidate;
            }
        }
        return valid >= strays ? Encoding.UTF8 : Encoding.SINGLE_BYTE;
    }
}
