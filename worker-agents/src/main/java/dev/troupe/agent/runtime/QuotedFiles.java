package dev.troupe.agent.runtime;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.files.MatchingPassages;
import dev.troupe.agent.files.SearchPatterns;
import dev.troupe.agent.files.TextFile;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.FileRange;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.Revision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Quotes a task's {@code read} and a shard's files after the brief, which saves the agent the step of reading them. */
final class QuotedFiles {
    private static final int MAX_FILES = 200;
    private static final int MAX_NAMES = 20;
    private static final Pattern BACKTICKS = Pattern.compile("`{3,}");

    private final AgentState state;
    private final Assignment.Reading reading;
    private final StringBuilder quotes = new StringBuilder();
    private final Set<String> leftOut = new LinkedHashSet<>();
    private final Set<String> excerpted = new LinkedHashSet<>();

    private QuotedFiles(AgentState state, Assignment.Reading reading) {
        this.state = state;
        this.reading = reading;
    }

    /** Returns "" if there is nothing to quote. The files are those of the agent's snapshot, after its command. */
    static String of(Repository repository, AgentState state, Assignment.Reading reading) {
        return new QuotedFiles(state, reading).from(new GitRevision(repository, state.snapshot()));
    }

    private String from(GitRevision revision) {
        List<FileRange> wanted = Stream.concat(
                        reading.files().stream().map(FileRange::parse),
                        shardFiles().stream().map(FileRange::whole))
                .distinct()
                .toList();
        Map<String, List<FileRange>> byPath = new LinkedHashMap<>();
        wanted.stream()
                .limit(MAX_FILES)
                .forEach(range -> byPath.computeIfAbsent(range.path(), path -> new ArrayList<>())
                        .add(range));
        Map<String, Revision.Item> found = revision.find(byPath.keySet());
        List<Revision.Item> files = byPath.keySet().stream()
                .map(found::get)
                .filter(item -> item != null && item.isFile())
                .toList();
        revision.forEach(files, (item, content) -> {
            String text = TextFile.textOf(content);
            List<FileRange> ranges = requireNonNull(byPath.remove(item.path()));
            if (text == null) {
                leftOut.add(item.path());
            } else {
                FileRange whole = FileRange.whole(item.path());
                List<FileRange> all = ranges.contains(whole) ? partsToShow(whole, text) : List.of();
                boolean quotedWhole = false;
                for (FileRange range : all) {
                    quotedWhole |= quote(range, text) && range.equals(whole);
                    if (!range.equals(whole)) {
                        excerpted.add(item.path());
                    }
                }
                if (!quotedWhole) {
                    ranges.stream().filter(range -> !range.equals(whole)).forEach(range -> quote(range, text));
                }
            }
        });
        wanted.stream().skip(MAX_FILES).forEach(range -> leftOut.add(range.path()));
        excerpted.removeAll(leftOut);
        return ((quotes.isEmpty()
                                ? ""
                                : "# Files as they are now, so you need not read them\n"
                                        + remark(
                                                "Shown only at the start and around every match of "
                                                        + Text.line(String.valueOf(reading.grep()), 200) + ": ",
                                                excerpted)
                                        + quotes)
                        + remark("Not shown, so read them if you need them: ", leftOut)
                        + remark("Not tracked as regular files: ", byPath.keySet()))
                .strip();
    }

    /** A failed command may complain of any line, and a file that the task's {@code read} names is wanted whole. */
    private List<FileRange> partsToShow(FileRange whole, String text) {
        if (reading.grep() == null
                || state.failureOutput().contains(whole.path())
                || reading.files().contains(whole.path())) {
            return List.of(whole);
        }
        List<FileRange> parts =
                MatchingPassages.of(whole.path(), text, SearchPatterns.compile(reading.grep(), Pattern.MULTILINE));
        return parts;
    }

    /** After a command, most of a shard's files are usually right. If the failure names some, only those are quoted. */
    private List<String> shardFiles() {
        List<String> files = state.assignment().bounds().files();
        List<String> named =
                files.stream().filter(state.failureOutput()::contains).toList();
        return named.isEmpty() ? files : named;
    }

    /** Quotes all of the range or nothing, and returns whether it fitted. */
    private boolean quote(FileRange range, String text) {
        long total = text.lines().count();
        long last = Math.min(total, range.last());
        StringBuilder body = new StringBuilder();
        int room = reading.maxCharacters() - quotes.length();
        Iterator<String> lines = text.lines().skip(range.first() - 1L).iterator();
        for (long number = range.first(); number <= last && body.length() <= room; number++) {
            // An investigator cites lines by number. An editor copies them, and numbers would be in its way.
            body.append(state.isReadOnly() ? number + "\t" : "")
                    .append(lines.next())
                    .append('\n');
        }
        String part = range.first() == 1 && last == total
                ? ""
                : range.first() > total
                        ? ", which has only " + Text.count(total, "line")
                        : ", lines " + range.first() + "-" + last + " of " + total;
        String fence = "`"
                .repeat(BACKTICKS
                        .matcher(body)
                        .results()
                        .mapToInt(run -> run.group().length() + 1)
                        .max()
                        .orElse(3));
        String quote = "## " + range.path() + part + "\n" + fence + "\n" + body + fence + "\n";
        if (quote.length() > room) {
            leftOut.add(range.path());
            return false;
        }
        quotes.append(quote);
        return true;
    }

    private static String remark(String start, Collection<String> paths) {
        return paths.isEmpty() ? "" : start + Text.clip(Text.some(paths, MAX_NAMES), 600) + "\n";
    }
}
