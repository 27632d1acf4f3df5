package dev.troupe.coordinator.runtime;

import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Reads the output of {@code each.order}: pairs of files or folders, of which the first comes before the second. A name
 * that is not tracked still passes the order on, from what comes before it to what comes after it.
 */
final class OrderPairs {
    private static final Pattern BLANKS = Pattern.compile("\\s+");
    private static final int MAX_NAMES = 5;
    /** A line with more words than this is not searched for two paths that hold spaces. */
    private static final int MAX_WORDS = 40;

    private final PrintedPaths paths;
    private final Map<String, Set<String>> successors = new LinkedHashMap<>();
    private final Set<String> unknown = new TreeSet<>();
    private final List<String> ignored = new ArrayList<>();

    /** @throws UserError if going on would lose an order that the command meant to give */
    OrderPairs(String output, PrintedPaths paths) {
        this.paths = paths;
        output.lines().map(String::strip).filter(line -> !line.isEmpty()).forEach(this::read);
        if (!output.isBlank() && successors.size() == unknown.size()) {
            throw new UserError("it names no tracked file or folder. Print paths from the repository's root, not the"
                    + " names of packages. It printed: " + Text.line(output, 300));
        }
    }

    /** For every name, those that come directly after it. */
    Map<String, Set<String>> successors() {
        return successors;
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (!unknown.isEmpty()) {
            warnings.add("each.order names what is no tracked file or folder: "
                    + Text.line(Text.some(unknown, MAX_NAMES), 400) + ".");
        }
        if (!ignored.isEmpty()) {
            warnings.add("each.order printed " + Text.count(ignored.size(), "line") + " with no pair, such as: "
                    + Text.line(ignored.get(0), 200));
        }
        return warnings;
    }

    private void read(String line) {
        List<String> words = BLANKS.splitAsStream(line).toList();
        if (words.size() % 2 == 0 && (words.size() == 2 || words.stream().allMatch(this::isTracked))) {
            for (int at = 0; at < words.size(); at += 2) {
                add(words.get(at), words.get(at + 1));
            }
            return;
        }
        for (int at = 1; at < line.length() && words.size() <= MAX_WORDS; at++) {
            if (Character.isWhitespace(line.charAt(at))) {
                String first = line.substring(0, at).strip();
                String second = line.substring(at).strip();
                if (isTracked(first) && isTracked(second)) {
                    add(first, second);
                    return;
                }
            }
        }
        if (isTracked(words.get(0))) {
            throw new UserError("this line is not a pair of paths: " + Text.line(line, 200));
        }
        // Standard error is part of the output, so a tool's warnings arrive here.
        ignored.add(line);
    }

    private boolean isTracked(String printed) {
        return paths.fileOrFolder(printed) != null;
    }

    private void add(String first, String second) {
        String before = name(first);
        String after = name(second);
        Set<String> following = successors.computeIfAbsent(before, key -> new LinkedHashSet<>());
        successors.computeIfAbsent(after, key -> new LinkedHashSet<>());
        if (!before.equals(after)) {
            following.add(after);
        }
    }

    private String name(String printed) {
        String path = paths.fileOrFolder(printed);
        if (path == null) {
            unknown.add(printed);
        }
        return path == null ? printed : path;
    }
}
