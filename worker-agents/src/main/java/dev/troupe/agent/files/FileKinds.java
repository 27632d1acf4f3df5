package dev.troupe.agent.files;

import java.util.regex.Pattern;

/** Recognises Git LFS pointers, which only look like content, and text that git would wrongly call binary. */
public final class FileKinds {
    private static final Pattern LFS_POINTER = Pattern.compile("version https://git-lfs\\.github\\.com/spec/v\\d");
    private static final int MAX_STRAY_CONTROLS = 2;
    /** In compressed data, about one byte in nine is a control character. */
    private static final int BYTES_PER_FURTHER_CONTROL = 100;
    /** A shorter file that holds a NUL counts as text only if it ends with a line end. */
    private static final int MIN_UNENDED_BYTES = 32;

    private FileKinds() {}

    /** Whether a file that starts with this text stands in for one that Git LFS stores. */
    public static boolean isLfsPointer(String start) {
        return LFS_POINTER.matcher(start).lookingAt();
    }

    /** Whether bytes that hold a NUL are text all the same, as source is that has one in a string literal. */
    static boolean isTextDespiteNul(byte[] bytes, int length) {
        int controls = 0;
        for (int at = 0; at < length; at++) {
            controls += bytes[at] >= 0 && bytes[at] < ' ' && "\t\n\f\r\033".indexOf(bytes[at]) < 0 ? 1 : 0;
        }
        return controls <= MAX_STRAY_CONTROLS + length / BYTES_PER_FURTHER_CONTROL
                && (length >= MIN_UNENDED_BYTES || bytes[length - 1] == '\n');
    }
}
