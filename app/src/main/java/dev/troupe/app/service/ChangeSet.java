package dev.troupe.app.service;

import dev.troupe.app.service.FileAuthors.Author;
import dev.troupe.state.model.FileChange;
import dev.troupe.support.io.Lazy;
import dev.troupe.workspace.git.DiffPattern;
import dev.troupe.workspace.git.DiffPatterns;
import dev.troupe.workspace.git.DiffSelection;
import dev.troupe.workspace.git.FilePatch;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.TreeChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some of a run's changes, between commits that are fixed. It reads its files and its patterns once, and is thread-safe. */
public final class ChangeSet {
    private static final int MAX_KEPT_SEARCHES = 4;

    /** @param steps each change that the set has for the file, oldest first */
    public record Entry(FileChange change, List<TreeChange> steps) {}

    private final Repository repository;
    private final DiffSelection selection;
    private final @Nullable Boolean onBranch;
    private final Function<TreeChange, List<Author>> authors;
    private final Supplier<List<Entry>> files;
    private final Map<String, Supplier<List<DiffPattern>>> patterns = new ConcurrentHashMap<>();
    private final AtomicLong spentNanos = new AtomicLong();

    ChangeSet(
            Repository repository,
            List<DiffSelection.Step> steps,
            @Nullable Boolean onBranch,
            Function<TreeChange, List<Author>> authors) {
        this.repository = repository;
        this.selection = new DiffSelection(steps, List.of());
        this.onBranch = onBranch;
        this.authors = authors;
        this.files = Lazy.of(() -> timed(this::readFiles));
    }

    private List<Entry> readFiles() {
        Map<String, List<TreeChange>> byPath = new TreeMap<>();
        for (TreeChange change : TreeChange.list(repository.git(), selection.steps())) {
            byPath.computeIfAbsent(change.pathBytes(), unused -> new ArrayList<>(1))
                    .add(change);
        }
        return byPath.values().stream()
                .map(steps -> new Entry(overall(steps).shown(), steps))
                .toList();
    }

    /** A file that was added or renamed and then edited counts as added or renamed. */
    private static TreeChange overall(List<TreeChange> steps) {
        TreeChange last = steps.get(steps.size() - 1);
        return last.status() == 'M' ? steps.get(0) : last;
    }

    /** Returns null for an agent that is no task, since only a task's work lands. */
    public @Nullable Boolean onBranch() {
        return onBranch;
    }

    /** Returns the files whose path holds this text, in any case, ordered by path. */
    public List<Entry> files(String search) {
        return search.isEmpty()
                ? files.get()
                : files.get().stream()
                        .filter(file -> holds(file.change().path(), search))
                        .toList();
    }

    /** Returns the patterns in the files whose path holds this text, commonest first. */
    public List<DiffPattern> patterns(String search) {
        if (patterns.size() >= MAX_KEPT_SEARCHES && !patterns.containsKey(search)) {
            patterns.keySet().removeIf(kept -> !kept.isEmpty());
        }
        return patterns.computeIfAbsent(
                        search,
                        unused -> Lazy.of(() ->
                                timed(() -> DiffPatterns.of(repository, selection, path -> holds(path, search)))))
                .get();
    }

    private static boolean holds(String path, String search) {
        return path.toLowerCase(Locale.ROOT).contains(search.toLowerCase(Locale.ROOT));
    }

    public List<Author> authors(Entry file) {
        return timed(() -> authors.apply(overall(file.steps())));
    }

    public FilePatch patch(Entry file, int maxBytes) {
        return FilePatch.of(repository.git(), file.steps(), maxBytes);
    }

    /** Returns how long it has taken to read the set so far. */
    long spentNanos() {
        return spentNanos.get();
    }

    private <T> T timed(Supplier<T> work) {
        long started = System.nanoTime();
        T result = work.get();
        spentNanos.addAndGet(System.nanoTime() - started);
        return result;
    }
}
