package dev.troupe.agent.files;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Knows the line ends of one text, and chooses the line ends of new lines that are put into it. */
final class LineEnds {
    private final String text;
    private final String usual;
    private final int styles;
    private final int lastEnd;
    private int nextEnd;

    LineEnds(String text) {
        int feeds = 0;
        int pairs = 0;
        int returns = 0;
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) == '\r' && !text.startsWith("\n", at + 1)) {
                returns++;
            } else if (text.charAt(at) == '\r') {
                pairs++;
            } else if (text.charAt(at) == '\n' && !text.startsWith("\r", at - 1)) {
                feeds++;
            }
        }
        String commoner = pairs > feeds ? "\r\n" : "\n";
        this.text = text;
        this.lastEnd = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r'));
        this.usual = returns > Math.max(feeds, pairs) ? "\r" : commoner;
        this.styles = Integer.signum(feeds) + Integer.signum(pairs) + Integer.signum(returns);
    }

    static String normalize(String text) {
        return text.replace("\r\n", "\n").replace('\r', '\n');
    }

    /** Keeps a line that ends in CR and an empty one that ends in LF from fusing into a single CRLF. */
    static void append(StringBuilder lines, String more) {
        if (more.startsWith("\n") && !lines.isEmpty() && lines.charAt(lines.length() - 1) == '\r') {
            lines.append('\r');
        }
        lines.append(more);
    }

    /** Gives new content for the whole text the text's line ends. If it has none, or several kinds, the content stays as given. */
    String restyle(String content) {
        return styles == 1 ? content.replace("\r\n", "\n").replace("\n", usual) : content;
    }

    /**
     * What takes the place of the text from {@code start} to {@code end}. Calls must come in the order of the text.
     *
     * @param replacement with normalized line ends
     */
    String fit(int start, int end, String replacement) {
        if (styles <= 1 || replacement.indexOf('\n') < 0) {
            return replacement.replace("\n", usual);
        }
        String[] oldLines = normalize(text.substring(start, end)).split("\n", -1);
        String[] newLines = replacement.split("\n", -1);
        List<String> oldEnds = endsFrom(start, end);
        int[] kept = keptLines(oldLines, newLines);
        boolean[] oldIsKept = new boolean[oldLines.length];
        Arrays.stream(kept).filter(line -> line >= 0).forEach(line -> oldIsKept[line] = true);
        StringBuilder fitted = new StringBuilder();
        int passed = 0;
        for (int line = 0; line < newLines.length - 1; line++) {
            // A changed line stands in for the next old line that went. An added line follows the one above it.
            int passedBefore = passed;
            if (kept[line] >= 0) {
                passed = kept[line] + 1;
            } else if (passed < oldLines.length && !oldIsKept[passed]) {
                passed++;
            }
            String local = oldEnds.get(Math.max(0, passed - 1));
            append(fitted, newLines[line] + (passed == passedBefore ? forAddedLine(local) : local));
        }
        return fitted.append(newLines[newLines.length - 1]).toString();
    }

    /** In a text that mostly has other line ends, a lone CR is more likely data than a style, so it is not copied. */
    private String forAddedLine(String local) {
        return local.equals("\r") ? usual : local;
    }

    /** The end of each line that the range touches. A last line that has none borrows from the line above. */
    private List<String> endsFrom(int start, int end) {
        List<String> ends = new ArrayList<>();
        for (int at = start; at < end; at++) {
            if (isEnd(at) && !text.startsWith("\r\n", at)) {
                ends.add(endAround(at));
            }
        }
        nextEnd = Math.max(nextEnd, end);
        while (nextEnd < text.length() && !isEnd(nextEnd)) {
            nextEnd++;
        }
        int last = nextEnd < text.length() ? nextEnd : lastEnd;
        ends.add(forAddedLine(endAround(last)));
        return ends;
    }

    private boolean isEnd(int at) {
        return text.charAt(at) == '\n' || text.charAt(at) == '\r';
    }

    private String endAround(int at) {
        return text.startsWith("\r\n", at) || text.startsWith("\r\n", at - 1) ? "\r\n" : text.substring(at, at + 1);
    }

    /**
     * For each new line, the old line that it repeats, or -1. Lines that both texts start or end with are paired first.
     * Each other line takes the nearest equal old line after the last one taken, or failing that before it.
     */
    private static int[] keptLines(String[] oldLines, String[] newLines) {
        int[] kept = new int[newLines.length];
        Arrays.fill(kept, -1);
        int first = 0;
        int oldEnd = oldLines.length;
        int newEnd = newLines.length;
        while (first < Math.min(oldEnd, newEnd) - 1 && oldLines[first].equals(newLines[first])) {
            kept[first] = first;
            first++;
        }
        while (first < Math.min(oldEnd, newEnd) && oldLines[oldEnd - 1].equals(newLines[newEnd - 1])) {
            kept[--newEnd] = --oldEnd;
        }
        Map<String, TreeSet<Integer>> places = new HashMap<>();
        for (int line = first; line < oldEnd; line++) {
            places.computeIfAbsent(oldLines[line], text -> new TreeSet<>()).add(line);
        }
        int last = -1;
        for (int line = first; line < newEnd; line++) {
            TreeSet<Integer> equal = places.get(newLines[line]);
            if (equal != null) {
                last = requireNonNullElse(equal.higher(last), equal.last());
                kept[line] = last;
            }
        }
        return kept;
    }
}
