package dev.troupe.agent.files;

import dev.troupe.state.model.FileRange;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Finds the parts of a long file that an agent needs in order to change the places where a pattern matches. */
public final class MatchingPassages {
    private static final int MAX_SHORT_LINES = 200;
    /** The start of a file is always among the passages, since its imports often have to change too. */
    private static final int START_LINES = 40;

    private static final int CONTEXT_LINES = 12;
    private static final long SEARCH_NANOS = TimeUnit.SECONDS.toNanos(1);

    private MatchingPassages() {}

    /** Gives the whole file if it is short, if nothing matches, or if the passages would be most of it. */
    public static List<FileRange> of(String path, String text, Pattern pattern) {
        List<String> lines = text.lines().toList();
        List<Integer> matches = lines.size() <= MAX_SHORT_LINES ? List.of() : matchingLines(lines, pattern);
        List<FileRange> passages = new ArrayList<>(List.of(new FileRange(path, 1, START_LINES)));
        for (int line : matches) {
            FileRange previous = passages.get(passages.size() - 1);
            if (line - CONTEXT_LINES <= previous.last() + CONTEXT_LINES) {
                int last = Math.max(previous.last(), line + CONTEXT_LINES);
                passages.set(passages.size() - 1, new FileRange(path, previous.first(), last));
            } else {
                passages.add(new FileRange(path, line - CONTEXT_LINES, line + CONTEXT_LINES));
            }
        }
        int shown = passages.stream()
                .mapToInt(range -> range.last() - range.first() + 1)
                .sum();
        return matches.isEmpty() || shown > lines.size() / 2 ? List.of(FileRange.whole(path)) : passages;
    }

    /** The numbers of the lines on which a match starts, or none if the search takes too long. */
    private static List<Integer> matchingLines(List<String> lines, Pattern pattern) {
        String text = String.join("\n", lines);
        BoundedRegex regex = new BoundedRegex(pattern);
        long deadline = System.nanoTime() + SEARCH_NANOS;
        List<Integer> numbers = new ArrayList<>();
        try {
            int match = regex.indexIn(text, 0, text.length(), deadline);
            for (int index = 0, end = 0; match >= 0; index++) {
                end += lines.get(index).length() + 1;
                if (match < end) {
                    numbers.add(index + 1);
                    match = end > text.length() ? -1 : regex.indexIn(text, end, text.length(), deadline);
                }
            }
        } catch (ToolError e) {
            return List.of();
        }
        return numbers;
    }
}
