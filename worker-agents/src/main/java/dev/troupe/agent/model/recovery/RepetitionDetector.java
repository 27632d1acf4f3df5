package dev.troupe.agent.model.recovery;

import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;

/**
 * Spots a model that repeats itself without end, so that nobody waits for it to reach the output cap.
 *
 * <p>It counts the pieces of a stream, which are tokens on the servers that run weak models. A reply that comes in a
 * few large pieces costs no wait, and is left alone.
 */
public final class RepetitionDetector {
    static final int CHECK_PIECES = 128;
    /** A short loop shows in the shortest stretch that is checked. A loop of whole paragraphs needs a longer stretch. */
    public static final List<Integer> STRETCH_PIECES = List.of(512, 1024, 2048);

    public static final int MIN_REPEATS = 4;
    /** At least this much of a text's end must repeat before it is shortened. */
    public static final int MIN_LOOP_CHARACTERS = 500;

    private final StringBuilder output = new StringBuilder();
    /** The length of the output at each check. */
    private final List<Integer> marks = new ArrayList<>(List.of(0));

    private int pieces;
    private boolean found;

    public void add(String piece) {
        if (piece.isEmpty()) {
            return;
        }
        output.append(piece);
        if (++pieces % CHECK_PIECES == 0) {
            marks.add(output.length());
            found |= STRETCH_PIECES.stream()
                    .filter(stretch -> stretch <= pieces)
                    .map(stretch -> marks.get((pieces - stretch) / CHECK_PIECES))
                    .anyMatch(start -> period(output.substring(start)) > 0);
        }
    }

    public boolean isFound() {
        return found;
    }

    /** Shortens a loop at the end of the text to one repetition, because a model that reads its own loop continues it. */
    public static String withoutLoop(String text) {
        int start = text.length();
        int period = 0;
        for (int stretch = MIN_LOOP_CHARACTERS; period == 0 && stretch <= text.length(); stretch *= 2) {
            start = text.length() - stretch;
            period = period(text.substring(start));
        }
        while (period > 0 && start > 0 && text.charAt(start - 1) == text.charAt(start - 1 + period)) {
            start--;
        }
        return period == 0 ? text : Text.clip(text, start + period + 1);
    }

    /** Returns the length of the shortest part that the whole text repeats often enough to be a loop, or 0. */
    private static int period(String text) {
        int[] border = new int[text.length() + 1];
        for (int i = 1, matched = 0; i < text.length(); i++) {
            while (matched > 0 && text.charAt(i) != text.charAt(matched)) {
                matched = border[matched];
            }
            matched += text.charAt(i) == text.charAt(matched) ? 1 : 0;
            border[i + 1] = matched;
        }
        int period = text.length() - border[text.length()];
        return period <= text.length() / MIN_REPEATS ? period : 0;
    }
}
