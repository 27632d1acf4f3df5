package dev.troupe.agent.files;

import dev.troupe.support.text.Text;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds the text that a failed edit most likely meant, so that the model can mend the call without another read. */
final class ClosestMatch {
    static final int MAX_LINES_SHOWN = 12;
    private static final int MAX_LINE_CHARACTERS = 240;
    private static final int MIN_TELLING_CHARACTERS = 12;
    private static final int LINES_BEFORE_DIFFERENCE = 3;
    private static final Pattern LINE_NUMBER = Pattern.compile("(?m)^ {0,8}\\d{1,9}(?:[\\t:|→]|$)");
    private static final String COPY = " Copy it exactly, without the line numbers:\n";

    private final List<String> lines;
    private final List<String> loose;

    private ClosestMatch(String text) {
        this.lines = text.lines().toList();
        this.loose = lines.stream().map(ClosestMatch::loosen).toList();
    }

    /**
     * Says why {@code old} was not found, and shows the closest text. All three arguments have normalized line
     * ends.
     */
    static String explain(String text, String old, String replacement) {
        ClosestMatch file = new ClosestMatch(text);
        String unnumbered = LINE_NUMBER.matcher(old).replaceAll("");
        for (String candidate : List.of(old, unnumbered)) {
            int line = file.looseMatch(candidate);
            if (line >= 0) {
                String why = candidate.equals(old)
                        ? "This differs only in whitespace, quotes or case."
                        : "It has the line numbers of read, which are not part of the file.";
                return why + COPY + file.show(line, candidate.strip());
            }
        }
        boolean done =
                replacement.strip().length() >= MIN_TELLING_CHARACTERS && Occurrences.next(replacement, text, 0) >= 0;
        String hint = done ? "'new' is there already, so this edit may have been made. " : "";
        int line = file.closest(
                unnumbered.strip().lines().map(ClosestMatch::loosen).toList());
        return line < 0
                ? hint + "Nothing there is close to it. Read the file, and copy the text exactly."
                : hint + "This is the closest text." + COPY + file.show(line, unnumbered.strip());
    }

    /** The index of the line on which the text starts if whitespace, quotes and case are ignored, or -1. */
    private int looseMatch(String old) {
        String wanted = loosen(old);
        int at = wanted.isEmpty() ? -1 : Occurrences.next(wanted, String.join("", loose), 0);
        int line = -1;
        while (at >= 0) {
            at -= loose.get(++line).length();
        }
        return line;
    }

    /**
     * Finds the start at which the most wanted lines equal the file's. If no line is equal, the most similar one
     * decides.
     */
    private int closest(List<String> wanted) {
        Map<String, Integer> places = new HashMap<>();
        int longest = 0;
        for (int i = 0; i < wanted.size(); i++) {
            places.putIfAbsent(wanted.get(i), i);
            longest = wanted.get(i).length() > wanted.get(longest).length() ? i : longest;
        }
        int[] votes = new int[loose.size()];
        int best = 0;
        for (int line = 0; line < loose.size(); line++) {
            Integer place = places.get(loose.get(line));
            if (place != null) {
                int start = Math.max(0, line - place);
                votes[start] += loose.get(line).length();
                best = votes[start] > votes[best] ? start : best;
            }
        }
        if (votes.length > 0 && votes[best] >= MIN_TELLING_CHARACTERS) {
            return best;
        }
        int similar = wanted.isEmpty() ? -1 : maxSimilar(wanted.get(longest));
        return similar < 0 ? -1 : Math.max(0, similar - longest);
    }

    /**
     * Finds the line that has the most of the wanted character pairs, and at least half of them. The shorter line
     * wins a tie.
     */
    private int maxSimilar(String wanted) {
        BitSet wantedPairs = pairsOf(wanted, new BitSet());
        BitSet pairs = new BitSet();
        int best = -1;
        int bestShared = wantedPairs.cardinality() / 2;
        for (int line = 0; line < loose.size(); line++) {
            pairsOf(loose.get(line), pairs).and(wantedPairs);
            int shared = pairs.cardinality();
            boolean shorter =
                    best >= 0 && loose.get(line).length() < loose.get(best).length();
            if (shared > bestShared || (shared == bestShared && shorter)) {
                best = line;
                bestShared = shared;
            }
        }
        return best;
    }

    private static BitSet pairsOf(String text, BitSet pairs) {
        pairs.clear();
        for (int at = 1; at < text.length(); at++) {
            pairs.set((text.charAt(at - 1) * 61 + text.charAt(at)) % 4096);
        }
        return pairs;
    }

    /**
     * Shows the file's lines from {@code first}. If they are many, it shows those around the first difference from
     * {@code old}.
     */
    private String show(int first, String old) {
        List<String> oldLines = old.lines().toList();
        int end = Math.min(lines.size(), first + oldLines.size());
        int differs = first;
        while (differs < end && isSame(differs, first, oldLines)) {
            differs++;
        }
        int wantedStart = differs == end ? first : differs - LINES_BEFORE_DIFFERENCE;
        int start = Math.max(first, Math.min(wantedStart, end - MAX_LINES_SHOWN));
        StringBuilder shown = new StringBuilder();
        for (int line = start; line < Math.min(end, start + MAX_LINES_SHOWN); line++) {
            String text = lines.get(line);
            int near = text.indexOf(
                    Text.clip(oldLines.get(line - first).strip(), 9).replace("…", ""));
            shown.append(line + 1)
                    .append('\t')
                    .append(ResultPage.around(text, near, MAX_LINE_CHARACTERS))
                    .append('\n');
        }
        return shown.substring(0, shown.length() - 1);
    }

    private boolean isSame(int line, int first, List<String> oldLines) {
        String wanted = oldLines.get(line - first);
        return line == first
                ? lines.get(line).endsWith(wanted)
                : lines.get(line).equals(wanted);
    }

    private static String loosen(String text) {
        StringBuilder loose = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at++) {
            char character = text.charAt(at);
            boolean blank = Character.isWhitespace(character)
                    || Character.isSpaceChar(character)
                    || Character.getType(character) == Character.FORMAT;
            if (!blank) {
                loose.append("'`‘’“”".indexOf(character) >= 0 ? '"' : Character.toLowerCase(character));
            }
        }
        return loose.toString();
    }
}
