package dev.troupe.agent.files;

import dev.troupe.support.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** One call of the grep tool. It goes on counting after the page is full, to say how much is left out. */
final class Grep {
    static final int MAX_MATCHES = 200;
    static final int MAX_LINE_CHARACTERS = 300;
    static final Duration MAX_TIME = Duration.ofSeconds(30);
    private static final int MAX_UNSEARCHED_NAMES = 3;
    private static final long MAX_LINE_NANOS = Duration.ofSeconds(5).toNanos();

    /**
     * A piece of a long line may start and end inside a character. These margins are skipped, as the pieces
     * overlap.
     */
    private static final int PIECE_MARGIN_CHARACTERS = 4;

    /** A leading {@code .*} is removed. It selects no other lines, and it makes the search of a line quadratic. */
    private static final Pattern IDLE_START = Pattern.compile("^\\.\\*(?![*+?{])");

    private final String pattern;
    private final GrepOptions options;
    private final BoundedRegex regex;
    private final ResultPage page;
    private final UnsearchedFiles unsearched = new UnsearchedFiles();
    private final long deadlineNanos;
    private long matchesLeftOut;
    private int filesLeftOut;
    private int filesSearched;

    /** The lines since the last one shown, as far back as the context reaches. */
    private final Deque<String> linesBefore = new ArrayDeque<>();

    Grep(String pattern, int maxBytes, Duration maxTime) {
        this(pattern, GrepOptions.PLAIN, maxBytes, maxTime);
    }

    Grep(String pattern, GrepOptions options, int maxBytes, Duration maxTime) {
        this.pattern = pattern;
        this.options = options;
        this.regex = new BoundedRegex(
                compile(pattern, options.ignoreCase() ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0));
        this.page = new ResultPage(maxBytes, MAX_MATCHES * (1 + 2 * options.context()));
        this.deadlineNanos = System.nanoTime() + maxTime.toNanos();
    }

    /** Searches a file that was asked for by name. If it cannot be searched, that is an error. */
    String inFile(ResolvedPath file) throws IOException {
        try {
            if (!search(file)) {
                throw file.binary();
            }
        } catch (ToolError e) {
            return stopped(e);
        }
        return finish("");
    }

    /** Skips special files and links. A link's target in the worktree is searched under its own name. */
    String inFiles(List<ResolvedPath> files, String remark) {
        for (ResolvedPath file : files) {
            try {
                if (file.kind() == ResolvedPath.Kind.FOLDER) {
                    unsearched.add(UnsearchedFiles.Reason.SUBMODULE, file.name());
                } else if (file.kind() == ResolvedPath.Kind.FILE && !search(file)) {
                    unsearched.add(UnsearchedFiles.Reason.BINARY, file.name());
                }
            } catch (IOException e) {
                unsearched.add(UnsearchedFiles.Reason.UNREADABLE, file.name());
            } catch (ToolError e) {
                return stopped(new ToolError("Stopped in " + file.label() + ". " + e.getMessage()));
            }
        }
        return finish(files.isEmpty() ? FileListing.IGNORED : remark);
    }

    /** False if the file is binary. */
    private boolean search(ResolvedPath file) throws IOException {
        try (InputStream in = file.open()) {
            LineReader lines = LineReader.open(in, file.isSavedOutput());
            if (lines == null) {
                return false;
            }
            long leftOutBefore = matchesLeftOut;
            long lastMatch = 0;
            linesBefore.clear();
            while (lines.advance()) {
                if (lines.number() == 1 && !file.isSavedOutput() && FileKinds.isLfsPointer(lines.text())) {
                    unsearched.add(UnsearchedFiles.Reason.LFS_POINTER, file.name());
                    return true;
                }
                if (lines.number() != lastMatch && searchLine(file, lines)) {
                    lastMatch = lines.number();
                    if (options.filesOnly()) {
                        break;
                    }
                } else if (options.context() > 0 && lines.startsLine()) {
                    addContext(file, lines, lastMatch);
                }
            }
            filesLeftOut += matchesLeftOut > leftOutBefore ? 1 : 0;
            filesSearched++;
            return true;
        }
    }

    private boolean searchLine(ResolvedPath file, LineReader lines) {
        long now = System.nanoTime();
        if (now - deadlineNanos >= 0) {
            throw new ToolError("The search took too long. Give a narrower path, or a simpler pattern.");
        }
        String line = lines.text();
        int from = lines.startsLine() ? 0 : PIECE_MARGIN_CHARACTERS;
        int to = line.length() - (lines.endsLine() ? 0 : PIECE_MARGIN_CHARACTERS);
        int match = regex.indexIn(line, from, to, now + MAX_LINE_NANOS);
        if (match < 0) {
            return false;
        }
        linesBefore.forEach(page::add);
        linesBefore.clear();
        if (page.isFull()
                || !page.add(
                        options.filesOnly()
                                ? file.name()
                                : file.name() + ":" + lines.number() + ":"
                                        + ResultPage.around(line, match, MAX_LINE_CHARACTERS))) {
            matchesLeftOut++;
        }
        return true;
    }

    /** Shows a line that closely follows a match, and keeps any other in case a match follows it. */
    private void addContext(ResolvedPath file, LineReader lines, long lastMatch) {
        if (page.isFull()) {
            return;
        }
        String line =
                file.name() + "-" + lines.number() + "-" + ResultPage.around(lines.text(), 0, MAX_LINE_CHARACTERS);
        if (lastMatch > 0 && lines.number() - lastMatch <= options.context()) {
            page.add(line);
            return;
        }
        linesBefore.addLast(line);
        if (linesBefore.size() > options.context()) {
            linesBefore.removeFirst();
        }
    }

    /** What was found before a search broke off is still worth showing. */
    private String stopped(ToolError why) {
        if (page.lines() == 0) {
            throw why;
        }
        return page.finish("There may be more. " + why.getMessage());
    }

    private String finish(String remark) {
        StringBuilder footer = new StringBuilder();
        if (page.lines() == 0) {
            footer.append("No matches in " + Text.count(filesSearched, "file") + ". ");
            footer.append(pattern.contains("\\|") ? "In a Java regular expression, 'or' is | with no backslash. " : "");
            footer.append(pattern.contains("\\n") || pattern.contains("\n") ? "A match cannot span lines. " : "");
        }
        if (matchesLeftOut > 0) {
            footer.append((options.filesOnly() ? "" : Text.count(matchesLeftOut, "more matching line") + " in ")
                    + Text.count(filesLeftOut, "file") + " left out. Narrow the pattern or the path. ");
        }
        if (!unsearched.isEmpty()) {
            footer.append("Not searched: " + unsearched.describe(MAX_UNSEARCHED_NAMES) + ". ");
        }
        return page.finish(footer + remark);
    }

    private static Pattern compile(String pattern, int flags) {
        if (pattern.isEmpty()) {
            throw new ToolError("The pattern is empty. Give a Java regular expression, such as class \\w+Test.");
        }
        try {
            // A line holds no line end, so the dot is allowed to match U+0085 and U+2028.
            return SearchPatterns.compile(IDLE_START.matcher(pattern).replaceFirst(""), Pattern.UNIX_LINES | flags);
        } catch (PatternSyntaxException e) {
            throw new ToolError("The pattern is not a Java regular expression: " + Text.line(e.getDescription(), 100)
                    + ". Put a backslash before ( ) [ { * + ? to match them as text, as in total\\(.");
        }
    }
}
