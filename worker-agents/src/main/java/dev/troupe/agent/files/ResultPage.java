package dev.troupe.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The lines of one result, within a number of UTF-8 bytes. Room is kept for a footer that says what was left out. */
final class ResultPage {
    private static final int FOOTER_BYTES = 320;
    private static final String CUT = "…";
    private static final int CUT_BYTES = 3;

    private final StringBuilder text = new StringBuilder();
    private final int maxBytes;
    private final int maxLines;
    private int freeBytes;
    private int lines;
    private boolean full;
    private boolean cut;

    ResultPage(int maxBytes, int maxLines) {
        this.maxBytes = maxBytes;
        this.maxLines = maxLines;
        this.freeBytes = maxBytes - Math.min(FOOTER_BYTES, maxBytes / 2);
    }

    /**
     * Returns false once a line does not fit. The page's first line is cut to fit instead, so that paging always
     * moves on.
     */
    boolean add(String line) {
        if (isFull()) {
            return false;
        }
        int bytes = line.getBytes(UTF_8).length + 1;
        full = bytes > freeBytes;
        if (full && lines > 0) {
            return false;
        }
        cut = full;
        text.append(cut ? clip(line, freeBytes - 1) : line).append('\n');
        freeBytes -= bytes;
        lines++;
        return true;
    }

    boolean isFull() {
        return full || lines == maxLines;
    }

    boolean isCut() {
        return cut;
    }

    int lines() {
        return lines;
    }

    /** @param footer sentences to end with, or "" */
    String finish(String footer) {
        String whole = footer.isBlank()
                ? text.substring(0, Math.max(0, text.length() - 1))
                : text + "[" + footer.strip() + "]";
        return clip(whole, maxBytes);
    }

    static String clip(String text, int maxBytes) {
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length <= maxBytes) {
            return text;
        }
        if (maxBytes < CUT_BYTES) {
            return "";
        }
        int end = maxBytes - CUT_BYTES;
        while ((bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, UTF_8) + CUT;
    }

    /** About {@code maxCharacters} of a line, from a little before {@code index}. */
    static String around(String line, int index, int maxCharacters) {
        int start = Math.max(0, Math.min(index - maxCharacters / 4, line.length() - maxCharacters));
        int end = Math.min(line.length(), start + maxCharacters);
        return (start > 0 ? CUT : "")
                + line.substring(boundary(line, start), boundary(line, end))
                + (end < line.length() ? CUT : "");
    }

    private static int boundary(String line, int index) {
        return index > 0 && index < line.length() && Character.isLowSurrogate(line.charAt(index)) ? index - 1 : index;
    }
}
