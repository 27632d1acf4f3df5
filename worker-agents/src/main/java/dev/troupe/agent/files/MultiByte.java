package dev.troupe.agent.files;

import java.util.BitSet;

/**
 * Character boundaries in Shift-JIS, and in GBK, GB18030, Big5 and the EUC family. The second byte of a character can
 * look like ASCII there: the Shift-JIS for "table" ends in a backslash.
 */
final class MultiByte {
    /** Western text hardly has these Windows-1252 bytes, and most Japanese characters start with one. */
    private static final String RARE_IN_THE_WEST = "\201\202\203\206\207\210\211\213\215\217\220\225\230\233\235\237";

    private static final int FIRST_WESTERN_LETTER = 0xC0;
    private static final int FIRST_SMALL_WESTERN_LETTER = 0xDF;
    private static final int LONGEST_CHARACTER_BYTES = 4;

    private MultiByte() {}

    /** Whether the bytes pair up, and a third of the pairs or more make no sense as accented letters. */
    static boolean fits(Encoding encoding, byte[] bytes, int end, boolean cut) {
        int pairs = 0;
        int foreign = 0;
        int at = 0;
        while (at < end - (cut ? LONGEST_CHARACTER_BYTES : 0)) {
            int length = characterBytes(encoding, bytes, at);
            if (length == 0) {
                return false;
            }
            pairs += length > 1 ? 1 : 0;
            foreign += length > 1 && isForeign(bytes, at) ? 1 : 0;
            at += length;
        }
        return foreign > 0 && foreign * 3 >= pairs;
    }

    /** The offsets of the bytes that continue a character. */
    static BitSet trailBytes(Encoding encoding, byte[] bytes) {
        BitSet trails = new BitSet();
        int at = 0;
        while (at < bytes.length) {
            int length = Math.max(1, characterBytes(encoding, bytes, at));
            trails.set(at + 1, at + length);
            at += length;
        }
        return trails;
    }

    static boolean isWhole(Encoding encoding, byte[] bytes) {
        int at = 0;
        while (at < bytes.length) {
            int length = characterBytes(encoding, bytes, at);
            if (length == 0) {
                return false;
            }
            at += length;
        }
        return true;
    }

    /** 0 if no character starts like this. */
    private static int characterBytes(Encoding encoding, byte[] bytes, int at) {
        int lead = valueAt(bytes, at);
        boolean halfWidthKana = encoding == Encoding.SHIFT_JIS && lead >= 0xA1 && lead <= 0xDF;
        if (lead < 0x80 || halfWidthKana) {
            return 1;
        }
        int highest = encoding == Encoding.SHIFT_JIS ? 0xFC : 0xFE;
        int trail = valueAt(bytes, at + 1);
        if (lead == 0x80 || lead > highest) {
            return 0;
        }
        if (trail >= 0x40 && trail != 0x7F && trail <= highest) {
            return 2;
        }
        boolean fourBytes = isDigit(trail) && valueAt(bytes, at + 2) > 0x80 && isDigit(valueAt(bytes, at + 3));
        return encoding == Encoding.DOUBLE_BYTE && fourBytes ? 4 : 0;
    }

    private static boolean isForeign(byte[] bytes, int at) {
        int lead = valueAt(bytes, at);
        int high = 0;
        for (int near = at - 1; near <= at + 2; near++) {
            high += valueAt(bytes, near) >= 0x80 ? 1 : 0;
        }
        boolean symbolBeforePair = lead < FIRST_WESTERN_LETTER && valueAt(bytes, at + 2) >= 0x80;
        return RARE_IN_THE_WEST.indexOf(lead) >= 0
                || symbolBeforePair
                || (high >= 3 && lead < FIRST_SMALL_WESTERN_LETTER);
    }

    private static boolean isDigit(int value) {
        return value >= '0' && value <= '9';
    }

    private static int valueAt(byte[] bytes, int at) {
        return at >= 0 && at < bytes.length ? bytes[at] & 0xFF : 0;
    }
}
