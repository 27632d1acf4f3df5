package dev.troupe.workspace.git;

import dev.troupe.support.text.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Changes that are alike, with one example.
 *
 * @param count how many lines changed in this way
 * @param before the example's line as it was, or "" if it was added. For a rename it is the old path.
 * @param after the example's line as it is, or "" if it was removed. For a rename it is the new path.
 */
public record DiffPattern(Kind kind, int count, List<String> files, String before, String after) {
    private static final int MAX_NAMED_FILES = 3;

    /** The first three kinds are about lines, and the others about whole files. */
    public enum Kind {
        CHANGED,
        REMOVED,
        ADDED,
        DELETED,
        RENAMED,
        BINARY,
        MODE,
        EMPTY
    }

    /** Returns a heading, and the example as the lines of a patch. */
    public String text() {
        String where =
                Text.some(files.stream().map(file -> Text.line(file, 200)).toList(), MAX_NAMED_FILES);
        String lines = Text.count(count, "line") + " in " + where;
        return switch (kind) {
            case CHANGED -> lines + "\n- " + before + "\n+ " + after;
            case REMOVED -> lines + "\n- " + before;
            case ADDED -> lines + "\n+ " + after;
            case DELETED -> "Deleted, with " + Text.count(count, "line") + ": " + where;
            case RENAMED ->
                "Renamed " + Text.count(files.size(), "file") + "\n- " + Text.line(before, 200) + "\n+ "
                        + Text.line(after, 200);
            case BINARY -> "Binary: " + where;
            case MODE -> "Mode " + before + " to " + after + ": " + where;
            case EMPTY -> "New and empty: " + where;
        };
    }

    /**
     * Describes patterns in about {@code maxCharacters}. If they do not all fit, the commonest and the rarest take
     * turns, and a line in the middle counts the others.
     */
    public static String text(List<DiffPattern> patterns, int maxCharacters) {
        Deque<String> common = new ArrayDeque<>();
        Deque<String> rare = new ArrayDeque<>();
        long room = maxCharacters;
        int first = 0;
        int last = patterns.size() - 1;
        while (first <= last) {
            boolean fromStart = common.size() <= rare.size();
            String text = patterns.get(fromStart ? first : last).text();
            room -= text.length() + 2;
            if (room < 0) {
                common.add("[" + Text.count(last - first + 1, "more pattern") + " left out]");
                break;
            } else if (fromStart) {
                common.add(text);
                first++;
            } else {
                rare.push(text);
                last--;
            }
        }
        common.addAll(rare);
        return String.join("\n\n", common);
    }
}
