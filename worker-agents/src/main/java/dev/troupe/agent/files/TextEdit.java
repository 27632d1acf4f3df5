package dev.troupe.agent.files;

import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * An edit, worked out in memory. Matching sees the text as {@code read} shows it, and everything around a match is
 * copied from the text as it is stored.
 *
 * @param lines where the first few matches start, such as "lines 3, 9 and 4 more"
 */
record TextEdit(String text, int count, String lines) {
    private static final int MAX_LINES_LISTED = 12;

    static TextEdit of(TextFile file, String name, String givenOld, String givenNew, boolean all) {
        String old = LineEnds.normalize(file.withoutBom(givenOld));
        String replacement = LineEnds.normalize(file.withoutBom(givenNew));
        checkArguments(old, replacement, givenOld.equals(givenNew));
        file.checkHolds(replacement);
        String shown = LineEnds.normalize(TextFile.shown(file.text()));
        int[] starts = find(file, shown, old, all);
        if (starts.length == 0) {
            throw new ToolError("Nothing was changed: 'old' is not in " + name + ". "
                    + (shown.contains(old)
                            ? "Its bytes occur only as part of a multi-byte character."
                            : ClosestMatch.explain(shown, old, replacement)));
        }
        String lines = linesOf(shown, starts);
        if (starts.length > 1 && !all) {
            throw new ToolError("Nothing was changed: 'old' occurs " + Text.count(starts.length, "time") + " in " + name
                    + ", at " + lines + ". Add the text around the one you mean, or set all=true to replace each.");
        }
        if (shown.length() + (long) starts.length * (replacement.length() - old.length()) > FileEditor.MAX_BYTES) {
            throw new ToolError("Nothing was changed: " + name + " would grow past " + (FileEditor.MAX_BYTES >> 20)
                    + " MB. Make 'old' more specific.");
        }
        return new TextEdit(splice(file.text(), starts, old.length(), replacement), starts.length, lines);
    }

    private static void checkArguments(String old, String replacement, boolean givenAlike) {
        if (old.isEmpty()) {
            throw new ToolError("'old' is empty. To insert, give a neighbouring line as 'old' and repeat it in 'new'."
                    + " To make a file, use write.");
        }
        if (old.equals(replacement)) {
            throw new ToolError(
                    givenAlike
                            ? "'old' and 'new' are the same. Put the changed text in 'new'."
                            : "'old' and 'new' differ only in line ends or a BOM, which edit keeps as the file has"
                                    + " them. Convert the file with bash.");
        }
        TextFile.EMPTY.checkHolds(old);
    }

    /** With {@code all}, a match that overlaps the one before it is dropped. Without, it counts, as an ambiguity. */
    private static int[] find(TextFile file, String shown, String old, boolean all) {
        BitSet inside = file.insideCharacters();
        Cursor starts = new Cursor(file.text());
        Cursor ends = new Cursor(file.text());
        int[] found = Occurrences.of(old, shown).toArray();
        int count = 0;
        for (int start : found) {
            boolean overlaps = all && count > 0 && start < found[count - 1] + old.length();
            if (!overlaps
                    && !inside.get(starts.storedIndex(start))
                    && !inside.get(ends.storedIndex(start + old.length()))) {
                found[count++] = start;
            }
        }
        return Arrays.copyOf(found, count);
    }

    private static String splice(String stored, int[] starts, int length, String replacement) {
        LineEnds lineEnds = new LineEnds(stored);
        Cursor cursor = new Cursor(stored);
        StringBuilder result = new StringBuilder(stored.length() + replacement.length());
        // A deletion adds no byte, even where it brings a CR and an LF together.
        Consumer<String> append = replacement.isEmpty() ? result::append : more -> LineEnds.append(result, more);
        int copied = 0;
        for (int match : starts) {
            int start = cursor.storedIndex(match);
            int end = cursor.storedIndex(match + length);
            String restored = TextFile.restoreUnreadable(stored.substring(start, end), replacement);
            append.accept(stored.substring(copied, start));
            append.accept(lineEnds.fit(start, end, restored));
            copied = end;
        }
        append.accept(stored.substring(copied));
        return result.toString();
    }

    private static String linesOf(String shown, int[] starts) {
        List<String> listed = new ArrayList<>();
        int lines = 0;
        int line = 1;
        int lastLine = 0;
        int at = 0;
        for (int start : starts) {
            for (; at < start; at++) {
                line += shown.charAt(at) == '\n' ? 1 : 0;
            }
            if (line != lastLine && ++lines <= MAX_LINES_LISTED) {
                listed.add(Integer.toString(line));
            }
            lastLine = line;
        }
        return (lines == 1 ? "line " : "lines ")
                + String.join(", ", listed)
                + (lines > listed.size() ? " and " + Text.number(lines - listed.size()) + " more" : "");
    }

    /** Turns rising indexes of the normalized text into those of the stored text, where CRLF takes two. */
    private static final class Cursor {
        private final String stored;
        private int shownAt;
        private int storedAt;

        Cursor(String stored) {
            this.stored = stored;
        }

        int storedIndex(int shownIndex) {
            for (; shownAt < shownIndex; shownAt++) {
                storedAt += stored.charAt(storedAt) == '\r' && stored.startsWith("\n", storedAt + 1) ? 2 : 1;
            }
            return storedAt;
        }
    }
}
