package dev.troupe.workspace.git;

import static java.util.stream.Collectors.joining;

import dev.troupe.support.text.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Changes that are alike, with one example.
 *
 * @param count how many lines changed in this way
 * @param before the example's line as it was, or "" if it was added. For a rename it is the old path.
 * @param after the example's line as it is, or "" if it was removed. For a rename it is the new path.
 * @param unusual a few of its lines whose change stands among other tokens than in nearly all the rest, rarest first
 * @param moreUnusual at least so many other lines are unusual too
 */
public record DiffPattern(
        Kind kind, int count, List<String> files, String before, String after, List<Line> unusual, int moreUnusual) {
    private static final int MAX_NAMED_FILES = 3;
    private static final int MAX_LINES_TOGETHER = 10;

    /** A text has room for one unusual line of a pattern, and for one more with each so many characters. */
    private static final int CHARACTERS_PER_UNUSUAL_LINE = 2000;

    public record Line(String path, String before, String after) {}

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

    /** Returns this pattern with each quoted line rewritten. */
    public DiffPattern mapLines(UnaryOperator<String> rewrite) {
        List<Line> lines = unusual.stream()
                .map(line -> new Line(line.path(), rewrite.apply(line.before()), rewrite.apply(line.after())))
                .toList();
        return new DiffPattern(kind, count, files, rewrite.apply(before), rewrite.apply(after), lines, moreUnusual);
    }

    /** Whether this is a change to one line that no other line shares. */
    public boolean isOneLine() {
        return count == 1 && List.of(Kind.CHANGED, Kind.REMOVED, Kind.ADDED).contains(kind);
    }

    /** Returns a heading, and the example as the lines of a patch. */
    public String text() {
        String where = where();
        return switch (kind) {
            case CHANGED, REMOVED, ADDED -> Text.count(count, "line") + " in " + where + example();
            case DELETED -> "Deleted, with " + Text.count(count, "line") + ": " + where;
            case RENAMED ->
                "Renamed " + Text.count(files.size(), "file") + "\n- " + Text.line(before, 200) + "\n+ "
                        + Text.line(after, 200);
            case BINARY -> "Binary: " + where;
            case MODE -> "Mode " + before + " to " + after + ": " + where;
            case EMPTY -> "New and empty: " + where;
        };
    }

    private String unusualText(int maxLines) {
        int more = moreUnusual + Math.max(0, unusual.size() - maxLines);
        return unusual.stream()
                        .limit(maxLines)
                        .map(line -> "\nUnusual among them, in " + Text.line(line.path(), 200) + "\n- " + line.before()
                                + "\n+ " + line.after())
                        .collect(joining())
                + (more == 0 ? "" : "\n[at least " + Text.count(more, "more unusual line") + " left out]");
    }

    private String where() {
        return Text.some(files.stream().map(file -> Text.line(file, 200)).toList(), MAX_NAMED_FILES);
    }

    private String example() {
        return (kind == Kind.ADDED ? "" : "\n- " + before)
                + (kind == Kind.REMOVED ? "" : "\n+ " + after)
                + (kind != Kind.CHANGED && (before + after).isBlank() ? "(a blank line)" : "");
    }

    /**
     * Describes patterns in about {@code maxCharacters}. If they do not all fit, the commonest and the rarest take
     * turns, and a line in the middle counts the others.
     */
    public static String text(List<DiffPattern> patterns, int maxCharacters) {
        List<List<DiffPattern>> passages = passages(patterns);
        Deque<String> common = new ArrayDeque<>();
        Deque<String> rare = new ArrayDeque<>();
        long room = maxCharacters;
        int first = 0;
        int last = passages.size() - 1;
        while (first <= last) {
            boolean fromStart = common.size() <= rare.size();
            String text = textOf(passages.get(fromStart ? first : last), maxCharacters);
            room -= text.length() + 2;
            if (room < 0) {
                int left = passages.subList(first, last + 1).stream()
                        .mapToInt(List::size)
                        .sum();
                common.add("[" + Text.count(left, "more pattern") + " left out]");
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

    /** Whether {@link #text(List, int)} leaves none of the patterns out. */
    public static boolean fit(List<DiffPattern> patterns, int maxCharacters) {
        long length = passages(patterns).stream()
                .mapToLong(passage -> textOf(passage, maxCharacters).length() + 2L)
                .sum();
        return length <= maxCharacters;
    }

    /** The odd lines of one file go under one heading, a few at a time, so that they read as a passage. */
    private static List<List<DiffPattern>> passages(List<DiffPattern> patterns) {
        List<List<DiffPattern>> passages = new ArrayList<>();
        List<DiffPattern> open = new ArrayList<>();
        for (DiffPattern next : patterns) {
            if (open.isEmpty() || open.size() == MAX_LINES_TOGETHER || !next.continues(open.get(0))) {
                open = new ArrayList<>();
                passages.add(open);
            }
            open.add(next);
        }
        return passages;
    }

    private boolean continues(DiffPattern earlier) {
        return isOneLine() && earlier.isOneLine() && files.equals(earlier.files);
    }

    private static String textOf(List<DiffPattern> passage, int maxCharacters) {
        DiffPattern first = passage.get(0);
        return passage.size() == 1
                ? first.text() + first.unusualText(1 + maxCharacters / CHARACTERS_PER_UNUSUAL_LINE)
                : passage.size() + " odd lines in " + first.where()
                        + passage.stream().map(DiffPattern::example).collect(joining());
    }
}
