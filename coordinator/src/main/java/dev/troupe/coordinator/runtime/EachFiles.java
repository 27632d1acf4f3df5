package dev.troupe.coordinator.runtime;

import dev.troupe.agent.files.BoundedRegex;
import dev.troupe.agent.files.FileKinds;
import dev.troupe.agent.files.SearchPatterns;
import dev.troupe.agent.files.TextFile;
import dev.troupe.agent.files.ToolError;
import dev.troupe.agent.files.UnsearchedFiles;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.model.Plan;
import dev.troupe.support.glob.GlobAdvice;
import dev.troupe.support.glob.Globs;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Revision;
import dev.troupe.workspace.script.ScriptFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Selects the files of an {@code each}, and says what it may have missed. Links and submodules are not files here. */
final class EachFiles {
    private static final long GREP_NANOS_PER_FILE = TimeUnit.SECONDS.toNanos(10);
    /** Each costs a pass over the tree. */
    private static final int MAX_EXAMINED_GLOBS = 20;

    private static final int MAX_NAMES = 5;

    private final GitRevision revision;
    private final Job.ListShards job;
    private final Plan.Each each;
    private final Predicate<String> candidates;
    private final Globs glob;
    private final Globs protect;
    private final List<Revision.Item> items;
    private final List<String> tracked;
    private final List<Revision.Item> named;
    private final List<String> selected;
    private final UnsearchedFiles unsearched = new UnsearchedFiles();

    /**
     * @param candidates the files that {@code from} names, or all
     * @throws ToolError if the grep takes too long
     */
    EachFiles(GitRevision revision, Job.ListShards job, Predicate<String> candidates) {
        this.candidates = candidates;
        this.revision = revision;
        this.job = job;
        this.each = job.each();
        this.glob = Globs.of(each.glob());
        this.protect = Globs.atAnyDepth(job.protect());
        this.items = revision.items();
        this.tracked = items.stream()
                .filter(Revision.Item::isFile)
                .map(Revision.Item::path)
                .toList();
        this.named = open(glob::matches);
        this.selected = grep(named, unsearched);
        items.stream()
                .filter(item -> each.grep() != null && item.isSubmodule() && candidates.test(item.path()))
                .filter(item -> glob.matches(item.path()))
                .forEach(item -> unsearched.add(UnsearchedFiles.Reason.SUBMODULE, item.path()));
    }

    /** The folders that hold the file which {@code by} names. */
    Set<String> modules() {
        Globs marker = Globs.of(Stream.ofNullable(each.by()).toList());
        return tracked.stream()
                .filter(path -> marker.matches(path.substring(path.lastIndexOf('/') + 1)))
                .map(Sharder::parent)
                .collect(Collectors.toSet());
    }

    List<String> selected() {
        return selected;
    }

    String whyNone() {
        if (job.only() != null) {
            return "The new base has no further file for it.";
        }
        if (each.from() != null) {
            return "Its each.from names no file to work on.";
        }
        if (named.isEmpty() || each.grep() == null) {
            return "No tracked, unprotected file matches " + Text.some(each.glob(), MAX_NAMES) + ".";
        }
        return "None of the " + Text.count(named.size(), "file") + " of its glob holds " + each.grep() + "."
                + (each.grep().contains("\\|") ? " In a Java regular expression, 'or' is | with no backslash." : "");
    }

    List<String> warnings() {
        List<String> warnings = globWarnings();
        if (!unsearched.isEmpty()) {
            warnings.add("each.grep did not search " + unsearched.describe(MAX_NAMES) + ".");
        }
        return warnings;
    }

    /** Those that the plan's author can mend. */
    List<String> globWarnings() {
        List<String> warnings = new ArrayList<>();
        Set<String> paths = Set.copyOf(tracked);
        each.glob().stream()
                .filter(pattern -> !pattern.contains("/") || !paths.contains(pattern))
                .limit(MAX_EXAMINED_GLOBS)
                .forEach(pattern -> (pattern.startsWith("!")
                                ? shallowExclusion(pattern).or(() -> misspeltExclusion(pattern))
                                : miss(pattern))
                        .ifPresent(warnings::add));
        if (each.by() != null && modules().isEmpty()) {
            warnings.add(
                    "no tracked file is called " + each.by() + ", so each.by takes the repository for one module.");
        }
        return warnings;
    }

    private Optional<String> miss(String pattern) {
        return GlobAdvice.wider(pattern)
                .flatMap(wider -> gainOf(wider, pattern, "does not look in deeper folders"))
                .or(() -> {
                    if (tracked.stream().anyMatch(Globs.of(List.of(pattern))::matches)) {
                        return pattern.contains("{")
                                ? GlobAdvice.misspelling(pattern, tracked, false)
                                        .flatMap(slip -> gainOf(
                                                slip.meant(),
                                                pattern,
                                                "has '" + slip.written() + "', which matches no tracked file"))
                                : Optional.empty();
                    }
                    // Here no match is expected, so a name that is merely similar is no sign of a slip.
                    return (job.mayBeEmpty()
                                    ? GlobAdvice.deeper(pattern, tracked)
                                    : GlobAdvice.nearest(pattern, tracked))
                            .flatMap(nearest -> gainOf(nearest, pattern, "matches no tracked file"));
                });
    }

    /** A warning, if the other pattern would select files that the task now goes without. */
    private Optional<String> gainOf(String other, String pattern, String fault) {
        Globs instead = Globs.of(
                Stream.concat(Stream.of(other), each.glob().stream().filter(written -> written.startsWith("!")))
                        .toList());
        List<Revision.Item> more = open(path -> instead.matches(path) && !glob.matches(path));
        List<String> missed;
        try {
            missed = grep(more, new UnsearchedFiles());
        } catch (ToolError tooSlow) {
            missed = more.stream().map(Revision.Item::path).toList();
        }
        return missed.isEmpty()
                ? Optional.empty()
                : Optional.of("the glob '" + pattern + "' " + fault + ". '" + other + "' would take "
                        + Text.count(missed.size(), "more file") + ": " + Text.some(missed, MAX_NAMES) + ".");
    }

    private Optional<String> shallowExclusion(String pattern) {
        return GlobAdvice.wider(pattern.substring(1)).flatMap(wider -> {
            List<String> kept =
                    selected.stream().filter(Globs.of(List.of(wider))::matches).toList();
            return kept.isEmpty()
                    ? Optional.empty()
                    : Optional.of("'" + pattern + "' does not look in deeper folders. '!" + wider + "' would exclude "
                            + Text.count(kept.size(), "more file") + ": " + Text.some(kept, MAX_NAMES) + ".");
        });
    }

    private Optional<String> misspeltExclusion(String pattern) {
        return GlobAdvice.misspelling(pattern.substring(1), tracked, false).flatMap(slip -> {
            List<String> kept = selected.stream()
                    .filter(Globs.of(List.of(slip.meant()))::matches)
                    .toList();
            return kept.isEmpty()
                    ? Optional.empty()
                    : Optional.of("'!" + slip.written() + "' matches no tracked file. '!" + slip.meant()
                            + "' would exclude " + Text.count(kept.size(), "more file") + ": "
                            + Text.some(kept, MAX_NAMES) + ".");
        });
    }

    /** The matching files that are neither protected nor in a shard already. */
    private List<Revision.Item> open(Predicate<String> matches) {
        Predicate<String> isScript = ScriptFiles.matcher(job.scripts());
        return items.stream()
                .filter(item -> item.isFile()
                        && candidates.test(item.path())
                        && matches.test(item.path())
                        && !protect.matches(item.path())
                        && (job.only() == null || job.only().contains(item.path()))
                        && !isScript.test(item.path())
                        && !job.taken().contains(item.path()))
                .toList();
    }

    private List<String> grep(List<Revision.Item> files, UnsearchedFiles passedOver) {
        if (each.grep() == null) {
            return files.stream().map(Revision.Item::path).toList();
        }
        Pattern pattern = SearchPatterns.compile(each.grep(), Pattern.MULTILINE);
        List<String> matching = new ArrayList<>();
        revision.forEach(files, (item, content) -> {
            String text = TextFile.textOf(content);
            if (text == null) {
                passedOver.add(UnsearchedFiles.Reason.BINARY, item.path());
            } else if (FileKinds.isLfsPointer(text)) {
                passedOver.add(UnsearchedFiles.Reason.LFS_POINTER, item.path());
            } else if (BoundedRegex.find(pattern, text, System.nanoTime() + GREP_NANOS_PER_FILE)) {
                matching.add(item.path());
            } else if (content.length == GitRevision.MAX_FILE_BYTES) {
                passedOver.add(UnsearchedFiles.Reason.TOO_LARGE, item.path());
            }
        });
        return matching;
    }
}
