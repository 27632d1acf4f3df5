package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Finds the files of one worktree that look like a task's work and cannot land: ignored files that are no
 * {@link BuildOutput}, and edits to what {@code copy} or {@code setup} provided. That is only a suspicion. Whether a
 * check needs such a file is found out by running the check without it.
 */
public final class IgnoredSources {
    /** A command that writes more files than this into one provided folder has installed or rebuilt it. */
    private static final int MAX_EDITS_PER_FOLDER = 50;

    /**
     * What the worktrees of a run have learnt about paths.
     *
     * @param outputs those that are no longer suspected
     * @param reported those that some task has been warned of
     * @param clearedChecks the checks that were once tried without such files, and did not turn out to need them
     */
    record Findings(Set<String> outputs, Set<String> reported, Set<String> clearedChecks) {
        Findings() {
            this(ConcurrentHashMap.newKeySet(), ConcurrentHashMap.newKeySet(), ConcurrentHashMap.newKeySet());
        }
    }

    private final IndexedFolder tree;
    private final ProvidedFiles provided;
    private final FastPath fastPath;
    private final Findings findings;
    private final Path aside;

    /** What this task's agent wrote with a file tool, which is no build output wherever it lies. */
    private final Set<String> written = new TreeSet<>();

    /** Whether the last scan found nothing, and only the fast path has recorded changes since. */
    private boolean knownEmpty = true;

    IgnoredSources(IndexedFolder tree, ProvidedFiles provided, FastPath fastPath, Findings findings, Path aside) {
        this.tree = tree;
        this.provided = provided;
        this.fastPath = fastPath;
        this.findings = findings;
        this.aside = aside;
    }

    void startTask() {
        written.clear();
    }

    /** Call it after each snapshot on the plain path, with the ignored files that a file tool has written. */
    void afterSnapshot(List<String> byFileTool) {
        written.addAll(byFileTool);
        knownEmpty = false;
    }

    /**
     * Call it while the files are those of the last snapshot. On the fast path it starts no process.
     *
     * @param mayBeEdited which of the provided folders to search, since those can be large
     */
    public List<String> find(Predicate<String> mayBeEdited) throws IOException {
        // The watcher of the fast path does not see a write through an overlay.
        Collection<String> untracked = knownEmpty && fastPath.isInSync()
                ? provided.overlays().keySet()
                : tree.git().fields("ls-files", "-z", "--others", "--directory");
        BuildOutput output = new BuildOutput(tree);
        Set<String> found = new TreeSet<>();
        for (String entry : untracked) {
            search(ProvisionedPaths.bare(entry), output, mayBeEdited, found);
        }
        found.removeAll(findings.outputs());
        written.stream()
                .filter(path -> isFile(path) && ProvisionedPaths.isUnder(bare(untracked), path))
                .forEach(found::add);
        found.removeAll(tree.untracked());
        knownEmpty = found.isEmpty();
        return List.copyOf(found);
    }

    private static Set<String> bare(Collection<String> paths) {
        return paths.stream().map(ProvisionedPaths::bare).collect(toSet());
    }

    private void search(String path, BuildOutput output, Predicate<String> mayBeEdited, Set<String> found)
            throws IOException {
        boolean isFolder = Files.isDirectory(inTree(path), NOFOLLOW_LINKS);
        if (isFolder && !BuildOutput.holdsPackages(path) && output.isOutputFolder(path)) {
            return;
        }
        if (tree.provided().holds(path)) {
            List<String> edits = new ArrayList<>();
            if (!isFolder || mayBeEdited.test(path)) {
                searchProvided(path, output, edits);
            }
            found.addAll(edits.size() > MAX_EDITS_PER_FOLDER ? List.of() : edits);
        } else if (isFolder) {
            for (String entry : BuildOutput.holdsPackages(path) ? List.<String>of() : entriesOf(path)) {
                search(entry, output, mayBeEdited, found);
            }
        } else if (!findings.outputs().contains(path)
                && isFile(path)
                && !output.isOutputFile(path)
                && !output.isDerived(path)) {
            found.add(path);
        }
    }

    private void searchProvided(String path, BuildOutput output, List<String> edits) throws IOException {
        FileStat stat = FileStat.of(inTree(path));
        if (stat == null) {
            for (String entry : entriesOf(path)) {
                String name = IgnoredMoves.nameOf(entry);
                if (edits.size() <= MAX_EDITS_PER_FOLDER && !name.startsWith(".") && !name.equals("__pycache__")) {
                    searchProvided(entry, output, edits);
                }
            }
        } else if (!tree.setupFiles().cameAfter(stat) && !provided.isUntouched(path, stat) && isFile(path)) {
            Path original = provided.originalOf(path);
            boolean existed = original != null && Files.isRegularFile(original) && Files.isReadable(original);
            if (existed ? Files.mismatch(original, inTree(path)) >= 0 : !output.isOutputFile(path)) {
                edits.add(path);
            }
        }
    }

    private List<String> entriesOf(String folder) {
        return !Files.isDirectory(inTree(folder), NOFOLLOW_LINKS) || !Files.isReadable(inTree(folder))
                ? List.of()
                : Folders.list(inTree(folder)).stream()
                        .map(entry -> folder + "/" + entry.getFileName())
                        .toList();
    }

    /** Returns those of the files that this task wrote. */
    public List<String> ofThisTask(List<String> paths) {
        Instant start = tree.inheritedAt();
        return paths.stream()
                .filter(path -> {
                    FileStat stat = FileStat.of(inTree(path));
                    return stat != null && (start == null || !stat.changed().isBefore(start));
                })
                .toList();
    }

    /** Returns the paths that no task was warned of before, which leaves out one that a generator writes in each shard. */
    public List<String> markReported(List<String> paths) {
        return paths.stream().filter(findings.reported()::add).toList();
    }

    /** Returns those of the files that the other worktree lacks, or has as they were provided and not as they are here. */
    public List<String> notMadeIn(IgnoredSources other, List<String> paths) throws IOException {
        List<String> missing = new ArrayList<>();
        for (String path : paths) {
            boolean made = other.isFile(path)
                    && (!tree.provided().holds(path)
                            || (isFile(path) && Files.mismatch(inTree(path), other.inTree(path)) < 0));
            if (!made) {
                missing.add(path);
            } else if (!tree.provided().holds(path)) {
                findings.outputs().add(path);
            }
        }
        return missing;
    }

    /** Stops suspecting the files, because running a check without them shows nothing. */
    public void takeForOutput(List<String> paths) {
        paths.stream().filter(path -> !tree.provided().holds(path)).forEach(findings.outputs()::add);
    }

    public void markCleared(String check) {
        findings.clearedChecks().add(check);
    }

    /** Whether the check has done without such files before, and none of these is an edit to a provided file. */
    public boolean canSetAside(String check, List<String> paths) {
        return !paths.isEmpty()
                && findings.clearedChecks().contains(check)
                && paths.stream().noneMatch(tree.provided()::holds);
    }

    /** Moves the files out of the worktree. Those of the last call that were not put back are deleted. */
    public void setAside(List<String> paths) throws IOException {
        Folders.delete(aside);
        for (String path : paths) {
            if (isFile(path)) {
                move(inTree(path), aside.resolve(path));
            }
        }
    }

    /** Moves back files that were set aside, and returns them. One that has been made again since is left as it is. */
    public List<String> putBack(List<String> paths) throws IOException {
        List<String> back = new ArrayList<>();
        for (String path : paths) {
            if (provided.hasRealParents(path)
                    && Files.notExists(inTree(path), NOFOLLOW_LINKS)
                    && Files.exists(aside.resolve(path))) {
                move(aside.resolve(path), inTree(path));
                back.add(path);
            }
        }
        return back;
    }

    private static void move(Path from, Path to) throws IOException {
        Files.createDirectories(requireNonNull(to.getParent()));
        Files.move(from, to);
    }

    public void copyTo(IgnoredSources other, List<String> paths) throws IOException {
        other.knownEmpty = false;
        for (String path : paths) {
            if (isFile(path) && other.provided.hasRealParents(path)) {
                Path target = other.inTree(path);
                Files.createDirectories(requireNonNull(target.getParent()));
                Folders.delete(target);
                Files.copy(inTree(path), target, NOFOLLOW_LINKS);
            }
        }
    }

    /** Deletes the files, so that no later check has to be tried without them. Provided ones are restored anyway. */
    public void discard(List<String> paths) {
        paths.stream()
                .filter(path -> isFile(path) && !tree.provided().holds(path))
                .forEach(path -> Folders.delete(inTree(path)));
    }

    /** Troupe works here from outside the sandbox, so it follows no link that a command has made. */
    private boolean isFile(String path) {
        return provided.hasRealParents(path)
                && Files.isRegularFile(inTree(path), NOFOLLOW_LINKS)
                && Files.isReadable(inTree(path));
    }

    private Path inTree(String path) {
        return tree.folder().resolve(path);
    }
}
