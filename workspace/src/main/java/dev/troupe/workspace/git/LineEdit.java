package dev.troupe.workspace.git;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.Sequence;
import org.eclipse.jgit.diff.SequenceComparator;

/** Compares two lines token by token. A token is a word, a number or one other character that is not blank. */
final class LineEdit {
    /** Comparing costs up to the square of this, so a longer line counts as replaced whole. */
    private static final int MAX_TOKENS = 2000;

    private static final SequenceComparator<Tokens> EQUAL = new SequenceComparator<>() {
        @Override
        public boolean equals(Tokens one, int inOne, Tokens other, int inOther) {
            return one.words.get(inOne).equals(other.words.get(inOther));
        }

        @Override
        public int hash(Tokens tokens, int index) {
            return tokens.words.get(index).hashCode();
        }
    };

    /**
     * How many things describe where in its line a change stands: the token before it, the token after it, the call
     * that it is an argument of, and the name that it is assigned to or compared with.
     */
    static final int NEIGHBOURS = 4;

    /**
     * @param signature as {@link #signature} returns it
     * @param neighbours a hash of each of the {@link #NEIGHBOURS}
     */
    record Comparison(String signature, List<Integer> neighbours) {}

    private LineEdit() {}

    /**
     * Returns a text that is equal for all pairs of lines that remove and add the same tokens, however often. A change
     * of indentation, of other white space or of the line end counts too, since it can have a meaning.
     */
    static String signature(String before, String after) {
        return compare(before, after).signature();
    }

    static Comparison compare(String before, String after) {
        Tokens old = new Tokens(before);
        Tokens now = new Tokens(after);
        if (Math.max(old.size(), now.size()) > MAX_TOKENS) {
            return new Comparison(before + "\n" + after, neighbours(old, List.of()));
        }
        Set<String> edits = new TreeSet<>();
        int inOld = 0;
        int inNew = 0;
        List<Edit> places = new HistogramDiff().diff(EQUAL, old, now);
        for (Edit edit : places) {
            edits.add(old.text(edit.getBeginA(), edit.getEndA()) + "\t" + now.text(edit.getBeginB(), edit.getEndB()));
            // Tokens that are only added or only removed may bring white space along on one side.
            boolean replaces = edit.getType() == Edit.Type.REPLACE;
            for (; inOld < edit.getBeginA() + (replaces ? 1 : 0); inOld++, inNew++) {
                compareGaps(old, inOld, now, inNew, edits);
            }
            if (!replaces && !old.gaps.get(inOld).equals(now.gaps.get(inNew))) {
                compareGaps(old, edit.getEndA(), now, edit.getEndB(), edits);
            }
            inOld = edit.getEndA() + (replaces ? 0 : 1);
            inNew = edit.getEndB() + (replaces ? 0 : 1);
        }
        for (; inOld <= old.size(); inOld++, inNew++) {
            compareGaps(old, inOld, now, inNew, edits);
        }
        if (before.endsWith("\r") != after.endsWith("\r")) {
            edits.add(after.endsWith("\r") ? "to CRLF" : "to LF");
        }
        if (old.size() > 0 && now.size() > 0 && !indentation(before).equals(indentation(after))) {
            edits.add("indented");
        }
        return new Comparison(String.join("\n", edits), neighbours(old, places));
    }

    private static List<Integer> neighbours(Tokens line, List<Edit> places) {
        return Stream.<Function<Edit, String>>of(
                        edit -> line.at(edit.getBeginA() - 1),
                        edit -> line.at(edit.getEndA()),
                        edit -> line.callAround(edit.getBeginA()),
                        edit -> line.nameBefore(edit.getBeginA()))
                .map(neighbour ->
                        places.stream().map(neighbour).distinct().toList().hashCode())
                .toList();
    }

    private static void compareGaps(Tokens old, int inOld, Tokens now, int inNew, Set<String> edits) {
        if (inOld > 0 && inNew > 0 && !old.gaps.get(inOld).equals(now.gaps.get(inNew))) {
            edits.add("space [" + old.gaps.get(inOld) + "] to [" + now.gaps.get(inNew) + "]");
        }
    }

    /** Returns the share of their tokens that two lines have in common, from 0 to 1. */
    static double likeness(String one, String other) {
        Set<String> first = new HashSet<>(new Tokens(one).words);
        Set<String> second = new HashSet<>(new Tokens(other).words);
        int all = first.size() + second.size();
        first.retainAll(second);
        return all == 0 ? 1 : 2.0 * first.size() / all;
    }

    private static String indentation(String line) {
        return line.substring(0, line.length() - line.stripLeading().length());
    }

    private static final class Tokens extends Sequence {
        private final List<String> words = new ArrayList<>();

        /** The white space before each token, and then that at the end of the line. */
        private final List<String> gaps = new ArrayList<>();

        Tokens(String line) {
            int lastEnd = 0;
            int start = 0;
            while (start < line.length() && words.size() <= MAX_TOKENS) {
                int end = start + 1;
                while (isWordPart(line.charAt(start)) && end < line.length() && isWordPart(line.charAt(end))) {
                    end++;
                }
                if (!Character.isWhitespace(line.charAt(start))) {
                    words.add(line.substring(start, end));
                    gaps.add(line.substring(lastEnd, start));
                    lastEnd = end;
                }
                start = end;
            }
            gaps.add(line.substring(lastEnd).replace("\r", ""));
        }

        private static boolean isWordPart(char character) {
            return character == '_' || Character.isLetterOrDigit(character);
        }

        /** Returns "" beyond either end of the line. */
        String at(int index) {
            return index < 0 || index >= size() ? "" : words.get(index);
        }

        /** Returns the token before the parenthesis that is open at this place, or "". */
        String callAround(int index) {
            int closed = 0;
            for (int i = index - 1; i >= 0; i--) {
                if (at(i).equals(")")) {
                    closed++;
                } else if (at(i).equals("(") && --closed < 0) {
                    return at(i - 1);
                }
            }
            return "";
        }

        /** Returns the nearest word before this place in the same argument, or "". */
        String nameBefore(int index) {
            for (int i = index - 1; i >= 0 && !at(i).equals(",") && !at(i).equals("("); i--) {
                if (isWordPart(at(i).charAt(0))) {
                    return at(i);
                }
            }
            return "";
        }

        String text(int from, int to) {
            StringBuilder text = new StringBuilder();
            for (int i = from; i < to; i++) {
                text.append(i == from ? "" : gaps.get(i)).append(words.get(i));
            }
            return text.toString();
        }

        @Override
        public int size() {
            return words.size();
        }
    }
}
