package dev.troupe.agent.files;

import dev.troupe.support.text.Text;
import java.util.ArrayList;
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
        file.checkHolds(name, old);
        file.checkHolds(name, replacement);
        String shown = LineEnds.normalize(TextFile.shown(file.text()));
        int[] starts = find(shown, old, all);
        if (starts.length == 0) {
            throw new ToolError("Nothing was changed: 'old' is not in " + name + ". "
                    + ClosestMatch.explain(shown, old, replacement));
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
        Cursor cursor = new Cursor(file.text());
        for (int start : starts) {
            if (file.mayBeInsideCharacter(cursor.storedIndex(start))) {
                throw new ToolError("Nothing was changed: " + name + " is not valid UTF-8, and at "
                        + linesOf(shown, new int[] {start})
                        + " 'old' starts right after a byte that is not ASCII, so it"
                        + " may start inside a multi-byte character. Let 'old' start elsewhere, or use bash.");
            }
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
    }

    /** A match that overlaps the one before it is not replaced, but it does make a single replacement ambiguous. */
    private static int[] find(String shown, String old, boolean all) {
        int[] starts = Occurrences.all(old, shown);
        int overlapping = starts.length == 1 && !all ? Occurrences.next(old, shown, starts[0] + 1) : -1;
        return overlapping < 0 ? starts : new int[] {starts[0], overlapping};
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
