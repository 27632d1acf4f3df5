package dev.troupe.coordinator.runtime;

import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.QuotedPaths;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the output of {@code each.from}: which tracked files it names, and what it says about each.
 *
 * <p>A line names a file if it is the path alone, or has the path and a position within its first words. If the command
 * failed, {@code FAILED path} and {@code path: message} count too. A mere mention does not, because tools also print the
 * names of their config files and of the tests that passed.
 */
final class Diagnostics {
    /** A path is looked for in this much of a line, which bounds the cost of a minified one. */
    private static final int MAX_LINE_CHARACTERS = 1200;

    private static final int MAX_WORDS_BEFORE_PATH = 3;
    private static final int MAX_DETAIL_LINES = 15;
    private static final int MAX_POSITIONS = 4;

    /** What follows the path in {@code a:3}, {@code a:[3,5]}, {@code a(3,5)} and {@code "a", line 3}. A time of day is no position. */
    private static final Pattern POSITION =
            Pattern.compile("(?<![ \\[T:]\\d\\d)(?<!^\\d\\d):\\[?\\d|\\(\\d+(,\\d+)*\\)|\"?[,:] line \\d");

    private static final Pattern FAILURE_LABEL =
            Pattern.compile("(?i)(FAILED|FAIL|ERROR|\\[error]|\\[warn]|would reformat:?) +");
    private static final Pattern FAILED_TEST = Pattern.compile("::.* (FAILED|ERROR)\\b");
    private static final Pattern PATH_END = Pattern.compile(":| - | \\(| > ");
    /** A note points at other code, such as the definition that a wrong call does not fit. */
    private static final Pattern NOTE = Pattern.compile("[^ ]+:\\d+(:\\d+)?: note: ");

    private static final Pattern DETAIL = Pattern.compile("\\s|\\d+ |(note|help): |\\[(ERROR|WARNING)] {2}");
    private static final Pattern CARET = Pattern.compile("\\s*\\^[~^]*\\s*");
    private static final Pattern GO_PACKAGE = Pattern.compile("FAIL\t(\\S+)\t.*");

    private final PrintedPaths paths;
    private final boolean failed;
    private final List<String> lines;
    private final Map<String, List<String>> byFile = new TreeMap<>();
    private final Set<String> ambiguous = new TreeSet<>();
    /** For each line, the package in the next of the lines with which Go ends a package's failed tests. */
    private final @Nullable String[] goPackages;

    Diagnostics(String output, boolean failed, PrintedPaths paths) {
        this.paths = paths;
        this.failed = failed;
        this.lines = output.replace('\0', '\n')
                .lines()
                .map(line -> line.substring(0, Math.min(line.length(), MAX_LINE_CHARACTERS)))
                .toList();
        this.goPackages = new String[lines.size() + 1];
        for (int at = lines.size() - 1; at >= 0; at--) {
            Matcher end = GO_PACKAGE.matcher(lines.get(at));
            goPackages[at] = end.matches() ? end.group(1) : goPackages[at + 1];
        }
        read();
    }

    /** The named files, sorted. */
    Set<String> files() {
        return byFile.keySet();
    }

    /** The printed paths that could mean several tracked files, and so name none. */
    Set<String> ambiguous() {
        return ambiguous;
    }

    /** What the output says about these files, with an equal share of the room for each. It is "" for bare paths. */
    String about(List<String> files, int maxCharacters) {
        List<String> parts = new ArrayList<>();
        for (String file : files) {
            List<String> own = byFile.getOrDefault(file, List.of());
            if (own.stream().anyMatch(line -> paths.file(QuotedPaths.unquote(line.strip())) == null)) {
                parts.add(paths.withoutRoots(String.join("\n", own)));
            }
        }
        String whole = String.join("\n", parts);
        if (whole.length() <= maxCharacters) {
            return whole;
        }
        int share = Math.max(200, maxCharacters / parts.size());
        parts.replaceAll(part -> Text.clipMiddle(part, share));
        return Text.clipMiddle(String.join("\n", parts), maxCharacters);
    }

    private void read() {
        Set<String> seen = new HashSet<>();
        List<String> current = new ArrayList<>();
        int details = 0;
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at);
            if (line.isBlank()) {
                continue;
            }
            // Rust puts the message on the line before the arrow that points at the file.
            String heading = at > 0 && line.stripLeading().startsWith("--> ") ? lines.get(at - 1) + "\n" : "";
            boolean isNote = heading.startsWith("note")
                    || heading.startsWith("help")
                    || NOTE.matcher(line).lookingAt();
            String file = isNote ? null : fileIn(at);
            if (file != null) {
                // Maven prints each error twice.
                current = seen.add(file + "\0" + heading + line)
                        ? byFile.computeIfAbsent(file, key -> new ArrayList<>())
                        : new ArrayList<>();
                current.add(heading + line);
                details = MAX_DETAIL_LINES;
            } else if (details > 0 && (isNote || isDetail(at))) {
                current.add(line);
                details--;
            } else {
                details = 0;
            }
        }
    }

    private boolean isDetail(int at) {
        return DETAIL.matcher(lines.get(at)).lookingAt()
                || CARET.matcher(lines.get(at)).matches()
                || (at + 1 < lines.size() && CARET.matcher(lines.get(at + 1)).matches());
    }

    private @Nullable String fileIn(int at) {
        String line = lines.get(at).strip();
        String file = paths.file(QuotedPaths.unquote(line));
        file = file == null ? withPosition(line, goPackages[at]) : file;
        file = file == null && failed ? withoutPosition(line) : file;
        List<String> deeper = file == null && line.contains("/") ? paths.endingIn(line) : List.of();
        return deeper.isEmpty() ? file : choose(line, deeper, null);
    }

    private @Nullable String withPosition(String line, @Nullable String goPackage) {
        Matcher position = POSITION.matcher(line);
        // A name such as "Copy (2).tsx" looks like a position itself.
        for (int tried = 0; tried < MAX_POSITIONS && position.find(); tried++) {
            String file = before(line.substring(0, position.start()), goPackage);
            if (file != null || !position.group().startsWith("(") || line.startsWith(":", position.end())) {
                return file;
            }
        }
        return null;
    }

    private @Nullable String before(String text, @Nullable String goPackage) {
        List<String> candidates = candidates(text);
        for (String printed : candidates) {
            String file = paths.file(printed);
            if (file != null && (goPackage == null || printed.contains("/"))) {
                return file;
            }
        }
        for (String printed : candidates) {
            List<String> files = paths.endingIn(printed);
            if (!files.isEmpty()) {
                return choose(printed, files, goPackage);
            }
        }
        return null;
    }

    /** A path may hold spaces, so it is all of the text before a position, or all but the first words of it. */
    private static List<String> candidates(String text) {
        List<String> candidates = new ArrayList<>();
        String rest = text;
        for (int skipped = 0; skipped <= MAX_WORDS_BEFORE_PATH; skipped++) {
            candidates.add(QuotedPaths.unquote(rest));
            if (rest.startsWith("(") || rest.startsWith("\"")) {
                candidates.add(rest.substring(1));
            }
            int space = rest.indexOf(' ');
            if (space < 0) {
                break;
            }
            rest = rest.substring(space).stripLeading();
        }
        return candidates;
    }

    /** A Go test gives only its file's name, so the folder is the longest one with which its package's path ends. */
    private @Nullable String choose(String printed, List<String> files, @Nullable String goPackage) {
        String chosen = files.size() == 1 ? files.get(0) : paths.file(printed);
        if (goPackage != null) {
            int longest = 0;
            for (String file : files) {
                String folder = Sharder.parent(file);
                if (folder.length() > longest && goPackage.endsWith("/" + folder)) {
                    chosen = file;
                    longest = folder.length();
                }
            }
        }
        if (chosen == null) {
            ambiguous.add(printed);
        }
        return chosen;
    }

    private @Nullable String withoutPosition(String line) {
        Matcher label = FAILURE_LABEL.matcher(line);
        boolean labelled = label.lookingAt();
        String rest = labelled ? line.substring(label.end()) : line;
        Matcher end = PATH_END.matcher(rest);
        if (!end.find()) {
            return paths.file(rest);
        }
        boolean counts = labelled
                || rest.startsWith(": ", end.start())
                || FAILED_TEST.matcher(rest).region(end.start(), rest.length()).lookingAt();
        return counts ? paths.file(rest.substring(0, end.start())) : null;
    }
}
