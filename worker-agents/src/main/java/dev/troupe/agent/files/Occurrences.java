package dev.troupe.agent.files;

import java.util.stream.IntStream;

/** Literal search in linear time (Knuth, Morris and Pratt). {@code indexOf} is quadratic on repetitive files. */
final class Occurrences {
    private Occurrences() {}

    /** Every index at which {@code wanted}, which is not empty, starts. Overlapping ones count. */
    static IntStream of(String wanted, String text) {
        int[] fallback = new int[wanted.length()];
        for (int at = 1; at < wanted.length(); at++) {
            fallback[at] = extend(wanted, fallback, fallback[at - 1], wanted.charAt(at));
        }
        IntStream.Builder starts = IntStream.builder();
        int matched = 0;
        for (int at = 0; at < text.length(); at++) {
            matched = extend(wanted, fallback, matched, text.charAt(at));
            if (matched == wanted.length()) {
                starts.add(at + 1 - matched);
                matched = fallback[matched - 1];
            }
        }
        return starts.build();
    }

    private static int extend(String wanted, int[] fallback, int matched, char next) {
        int length = matched;
        while (length > 0 && wanted.charAt(length) != next) {
            length = fallback[length - 1];
        }
        return wanted.charAt(length) == next ? length + 1 : 0;
    }
}
