package dev.troupe.agent.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs a regular expression that someone else wrote. The JDK's matcher has no time limit, so the text that it reads
 * checks the clock.
 */
public final class BoundedRegex {
    private static final int READS_PER_CLOCK_CHECK = 4096;

    private final Watched watched = new Watched();
    private final Matcher matcher;

    BoundedRegex(Pattern pattern) {
        this.matcher = pattern.matcher("").useAnchoringBounds(false).useTransparentBounds(true);
    }

    /**
     * @param deadlineNanos a value of {@link System#nanoTime}
     * @throws ToolError if the deadline passes or the matcher runs out of stack
     */
    public static boolean find(Pattern pattern, CharSequence text, long deadlineNanos) {
        return new BoundedRegex(pattern).indexIn(text, 0, text.length(), deadlineNanos) >= 0;
    }

    /** Where the first match between {@code from} and {@code to} starts, or -1. Anchors see the whole text. */
    int indexIn(CharSequence text, int from, int to, long deadlineNanos) {
        watched.text = text;
        watched.deadlineNanos = deadlineNanos;
        try {
            return matcher.reset(watched).region(from, to).find() ? matcher.start() : -1;
        } catch (StackOverflowError e) {
            throw new ToolError("The regular expression repeats a group too often for this text."
                    + " Repeat a class in its place: [ab]* for (a|b)*.");
        }
    }

    private static final class Watched implements CharSequence {
        private CharSequence text = "";
        private long deadlineNanos;
        private int reads;

        @Override
        public char charAt(int index) {
            if (++reads % READS_PER_CLOCK_CHECK == 0 && System.nanoTime() - deadlineNanos > 0) {
                throw new ToolError("The regular expression took too long."
                        + " Start it with plain text, and avoid nested repeats such as (.*a)+.");
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text.toString();
        }
    }
}
