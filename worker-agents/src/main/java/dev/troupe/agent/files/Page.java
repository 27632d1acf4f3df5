package dev.troupe.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The lines of one result, within a number of UTF-8 bytes. Room is kept for a footer that tells of the rest. */
final class Page {
    private static final int FOOTER_BYTES = 320;
    private static final String CUT = "…";
    private static final int CUT_BYTES = 3;

    private final StringBuilder text = new StringBuilder();
    private final int mostBytes;
    private final int mostLines;
    private int freeBytes;
    private int lines;
    private boolean full;
    private boolean cut;

    Page(int mostBytes, int mostLines) {
        this.mostBytes = mostBytes;
        this.mostLines = mostLines;
        this.freeBytes = mostBytes - Math.min(FOOTER_BYTES, mostBytes / 2);
    }

    /** False from the first line that does not fit. The very first line is cut to fit, so that paging moves on. */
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
        return full || lines == mostLines;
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
        return clip(whole, mostBytes);
    }

    static String clip(String text, int mostBytes) {
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length <= mostBytes) {
            return text;
        }
        if (mostBytes < CUT_BYTES) {
            return "";
        }
        int end = mostBytes - CUT_BYTES;
        while ((bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, UTF_8) + CUT;
    }

    /** About {@code mostCharacters} of a line, from a little before {@code index}. */
    static String around(String line, int index, int mostCharacters) {
        int start = Math.max(0, Math.min(index - mostCharacters / 4, line.length() - mostCharacters));
        int end = Math.min(line.length(), start + mostCharacters);
        return (start > 0 ? CUT : "")
                + line.substring(boundary(line, start), boundary(line, end))
                + (end < line.length() ? CUT : "");
    }

    private static int boundary(String line, int index) {
        return index > 0 && index < line.length() && Character.isLowSurrogate(line.charAt(index)) ? index - 1 : index;
    }
}
