package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.troupe.config.settings.Setup;
import dev.troupe.support.io.Folders;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.SharedLayers;
import dev.troupe.workspace.shell.ShellResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives one worktree the files of {@code copy} and the result of {@code setup}, keeps them out of snapshots, and undoes a
 * task's changes to them before the next task.
 *
 * <p>A result that is shared is always made in a clean worktree, so it holds nothing of any task. Setup runs for this
 * worktree alone if its task has changed a {@code when} file, or if {@link SetupResults#isWorthSharing} says no.
 */
public final class Provisioner {
    /** Runs the setup command, in the worktree that is being prepared or in a clean one that stands in for it. */
    public interface Runner {
        ShellResult run(Worktree worktree, String command) throws InterruptedException;
    }

    private record Request(ProvisionSpec provision, String base, String snapshot, boolean clean, Runner runner) {}

    private record Ran(Optional<ShellResult> failure, SetupResult.Outputs outputs, boolean changedTrackedFiles) {}

    private static final int MAX_NAMED_OUTPUTS = 1000;

    private final Repository repository;
    private final WorktreePool pool;
    private final Worktree worktree;
    private final IndexedFolder tree;
    private final Path slot;
    private final ProvidedFiles files;
    private final CheckoutCopier copier;
    /** The outputs of a setup that failed, or that ran on a task's own changes. They go when that task ends. */
    private final Set<String> temporary = new HashSet<>();

    private SetupResults.@Nullable Key done;
    private String doneAt = "";
    private @Nullable SetupResult shared;
    private boolean hasTemporaryResult;
    /** Verify gets plain folders, which a build can delete and rename. */
    private boolean wantsPlainFolders;

    Provisioner(Repository repository, WorktreePool pool, Worktree worktree, IndexedFolder tree, Path slot) {
        this.repository = repository;
        this.pool = pool;
        this.worktree = worktree;
        this.tree = tree;
        this.slot = slot;
        this.files = new ProvidedFiles(tree);
        this.copier = new CheckoutCopier(repository, tree, files);
    }

    /** Call it when the worktree has lost all its ignored files. */
    void forget(boolean pristine) {
        done = null;
        hasTemporaryResult = false;
        wantsPlainFolders = pristine;
        files.clear();
        temporary.clear();
        stopSharing();
        Folders.delete(backup());
    }

    /** Undoes what the last task did to the provided files and to setup's cache entries. */
    void restore() throws IOException {
        wantsPlainFolders = false;
        if (hasTemporaryResult) {
            files.remove(temporary);
            temporary.clear();
            Folders.delete(cacheLayers());
            tree.shadowGitDir().forgetHooks();
            hasTemporaryResult = false;
            done = null;
        }
        files.restore(path -> true, usesOverlays());
        uncoverCacheEntries();
    }

    void allowOverlays() {
        wantsPlainFolders = false;
    }

    ProvidedFiles files() {
        return files;
    }

    SharedLayers layers() {
        return new SharedLayers(files.overlays(), shared == null ? null : shared.caches());
    }

    /**
     * @param clean whether the worktree holds a commit's files and nothing else
     * @return the result of setup, if it failed
     */
    Optional<ShellResult> provide(ProvisionSpec provision, String base, String snapshot, boolean clean, Runner runner)
            throws IOException, InterruptedException {
        copier.addCopies(provision);
        files.restore(files::isMissing, usesOverlays());
        Setup setup = provision.setup();
        if (setup == null) {
            return Optional.empty();
        }
        SetupResults results = pool.setupResults();
        boolean sameInputs =
                done != null && done.setup().equals(setup) && !setup.when().isEmpty() && doneAt.equals(snapshot);
        SetupResults.Key key = sameInputs
                ? new SetupResults.Key(
                        setup, provision.copy(), requireNonNull(done).inputs())
                : results.keyOf(setup, provision.copy(), base, snapshot);
        boolean lostOutputs = hasTemporaryResult && temporary.stream().anyMatch(files::isMissing);
        Optional<ShellResult> failure = Optional.empty();
        if (!key.equals(done) || lostOutputs) {
            done = null;
            failure = setUp(key, new Request(provision, base, snapshot, clean, runner));
        }
        done = failure.isEmpty() ? key : null;
        doneAt = snapshot;
        return failure;
    }

    private Optional<ShellResult> setUp(SetupResults.Key key, Request request)
            throws IOException, InterruptedException {
        SetupResults results = pool.setupResults();
        boolean landed = !isSnapshot(request.base())
                && key.equals(results.keyOf(key.setup(), key.copy(), request.base(), request.base()));
        SetupResult result = results.acquire(this, key);
        if (result == null && landed && results.isWorthSharing(key)) {
            Optional<ShellResult> failure = results.inTurn(
                    key,
                    () -> results.acquire(this, key) == null && results.isWorthSharing(key)
                            ? makeShared(key, request)
                            : Optional.empty());
            if (failure.isPresent() || key.equals(done)) {
                return failure;
            }
            result = results.acquire(this, key);
        }
        // Verify starts from the tracked files as setup leaves them, and only a run on its own commit can tell those.
        if (result == null || (result.changedTrackedFiles() && wantsPlainFolders)) {
            return runAlone(key, request, landed);
        }
        adopt(result, request);
        return Optional.empty();
    }

    /** A delegate starts from its parent's files, which have not landed. */
    private boolean isSnapshot(String commit) {
        return repository.git().text("rev-list", "-1", "--format=%s", commit).endsWith("\nSnapshot");
    }

    private Optional<ShellResult> makeShared(SetupResults.Key key, Request request)
            throws IOException, InterruptedException {
        if (!request.clean()) {
            Worktree standIn = pool.leaseClean(request.base());
            try {
                return standIn.prepare(request.provision(), false, request.runner());
            } finally {
                pool.release(standIn);
            }
        }
        Ran ran = run(key.setup(), request);
        if (ran.failure().isPresent()) {
            keepUntilTaskEnds(ran.outputs());
            return ran.failure();
        }
        if (isBoundToThisWorktree(ran.outputs())) {
            pool.setupResults().markBoundToWorktree(key.setup());
            files.backUp(ran.outputs(), backup());
        } else {
            SetupResult result = new SetupResult(
                    key,
                    request.base(),
                    pool.setupResults().newFolder(),
                    ran.outputs(),
                    ran.changedTrackedFiles(),
                    tree.now());
            moveInto(result);
            pool.setupResults().publish(this, result);
            adopt(result, request);
        }
        done = key;
        return Optional.empty();
    }

    private Optional<ShellResult> runAlone(SetupResults.Key key, Request request, boolean landed)
            throws IOException, InterruptedException {
        Ran ran = run(key.setup(), request);
        if (landed && ran.failure().isEmpty() && !hasTemporaryResult) {
            files.backUp(ran.outputs(), backup());
        } else {
            keepUntilTaskEnds(ran.outputs());
        }
        return ran.failure();
    }

    private void keepUntilTaskEnds(SetupResult.Outputs outputs) {
        temporary.addAll(files.forgetOutputs());
        temporary.addAll(ProvidedFiles.outermost(outputs));
        temporary.removeIf(files::isMissing);
        hasTemporaryResult = true;
    }

    /** Runs setup here, and puts the tracked files back. */
    private Ran run(Setup setup, Request request) throws IOException, InterruptedException {
        // Installers delete and rename the folders that they fill, which an overlay does not allow.
        files.flattenOverlays();
        if (shared != null) {
            temporary.addAll(files.forgetOutputs());
        }
        stopSharing();
        boolean wasTemporary = hasTemporaryResult;
        // If setup is interrupted, the next task must not inherit half of its work.
        hasTemporaryResult = true;
        ShellResult result = request.runner().run(worktree, setup.run());
        hasTemporaryResult = wasTemporary;
        if (!wasTemporary) {
            temporary.clear();
        }

        List<String> unignored = unignoredOutputs();
        tree.setupFiles().record(unignored, tree.now());
        List<String> ignored = new ArrayList<>();
        for (String path : CheckoutCopier.ignored(tree.git(), ".")) {
            if (!files.isUnchangedCopy(path)) {
                ignored.add(path);
            }
        }
        Set<String> trackedParents = new HashSet<>();
        tree.files().forEach(file -> {
            String above = ProvidedFiles.parentOf(file);
            while (!above.isEmpty() && trackedParents.add(above)) {
                above = ProvidedFiles.parentOf(above);
            }
        });
        SetupResult.Outputs outputs = new SetupResult.Outputs(unignored, ignored, trackedParents);
        boolean changedTrackedFiles =
                !tree.git().fields("ls-files", "-z", "--modified").isEmpty();
        tree.shadowGitDir().keepHooks();
        hide(outputs);
        tree.git().text("read-tree", "--reset", "-u", request.snapshot());
        // Setup's changes to the index are reset, or they would be taken for a task's request to land those files.
        if (tree.shadowGitDir().changedIndex().isPresent()) {
            tree.shadowGitDir().point(request.base(), tree.indexOf(request.base(), request.snapshot()));
        }
        boolean failed = result.exit() != 0 || result.timedOut();
        return new Ran(failed ? Optional.of(result) : Optional.empty(), outputs, changedTrackedFiles);
    }

    /** The ignored ones are hidden too, because a task may rewrite the rules that ignore them. */
    private void hide(SetupResult.Outputs outputs) throws IOException {
        tree.provided().addOutputs(outputs.unignored());
        tree.provided().addOutputs(outputs.ignored());
        tree.excludeProvided();
    }

    private boolean isBoundToThisWorktree(SetupResult.Outputs outputs) throws IOException {
        if (pool.sandbox().mountsAtCheckout()) {
            return false;
        }
        Path place = slot.toRealPath();
        for (String path : ProvidedFiles.outermost(outputs)) {
            if (SetupResult.mentions(tree.folder().resolve(path), place)) {
                return true;
            }
        }
        return SetupResult.mentions(tree.shadowGitDir().keptHooks(), place);
    }

    private void moveInto(SetupResult result) throws IOException {
        for (String path : ProvidedFiles.outermost(result.outputs())) {
            Path made = tree.folder().resolve(path);
            Path target = result.files().resolve(path);
            Files.createDirectories(requireNonNull(target.getParent()));
            if (Files.isDirectory(made, NOFOLLOW_LINKS)) {
                made.toFile().setWritable(true);
            }
            if (Files.exists(made, NOFOLLOW_LINKS)) {
                Files.move(made, target);
            }
        }
        Files.createDirectories(result.caches());
        for (Path layers : cacheLayerFolders()) {
            if (!Folders.list(layers.resolve("upper")).isEmpty()) {
                Files.move(layers.resolve("upper"), result.caches().resolve(layers.getFileName()));
            }
        }
        Folders.copy(tree.shadowGitDir().keptHooks(), result.hooks());
    }

    private void adopt(SetupResult result, Request request) throws IOException {
        files.remove(temporary);
        temporary.clear();
        shared = result;
        files.replaceOutputs(result.outputs(), result.files());
        Folders.delete(backup());
        hide(result.outputs());
        files.restore(path -> request.clean() || files.isOutputOrMissing(path), usesOverlays());
        uncoverCacheEntries();
        tree.shadowGitDir().installHooks(result.hooks());
        markNewerThan(result, request);
    }

    /**
     * A build tool would take setup's outputs for up to date with a file that differs from the one setup saw, if that file
     * was checked out here before setup ended.
     */
    private void markNewerThan(SetupResult result, Request request) throws IOException {
        if (result.commit().equals(request.snapshot())) {
            return;
        }
        FileTime now = FileTime.from(tree.now());
        boolean marked = false;
        for (String path : repository.commits().paths(result.commit(), request.snapshot())) {
            Path file = tree.folder().resolve(path);
            if (files.hasRealParents(path)
                    && Files.isRegularFile(file, NOFOLLOW_LINKS)
                    && !Files.getLastModifiedTime(file).toInstant().isAfter(result.finished())) {
                Files.setLastModifiedTime(file, now);
                marked = true;
            }
        }
        if (marked) {
            tree.git().attempt("update-index", "-q", "--refresh");
            tree.shadowGitDir().point(request.base(), tree.indexOf(request.base(), request.snapshot()));
        }
    }

    private void uncoverCacheEntries() throws IOException {
        for (Path entries : shared == null ? List.<Path>of() : Folders.list(shared.caches())) {
            UpperLayers.uncover(
                    entries, cacheLayers().resolve(entries.getFileName()).resolve("upper"));
        }
    }

    private List<Path> cacheLayerFolders() {
        return Folders.list(cacheLayers()).stream()
                .filter(layers -> Files.isDirectory(layers.resolve("upper"), NOFOLLOW_LINKS))
                .toList();
    }

    private Path cacheLayers() {
        return worktree.folders().cacheLayers();
    }

    private void stopSharing() {
        shared = null;
        pool.setupResults().release(this);
    }

    private boolean usesOverlays() {
        // A backup changes with the next run of setup, and its worktree has a full copy anyway.
        return pool.usesOverlays() && !wantsPlainFolders && (shared != null || !Files.exists(backup()));
    }

    private Path backup() {
        return slot.resolve("setup");
    }

    /**
     * Lists what setup made. Each entry becomes an ignore rule that git tries on every file, so a long list is reduced
     * to its folders.
     */
    private List<String> unignoredOutputs() {
        List<String> outputs = new ArrayList<>(tree.git().fields("ls-files", "-z", "--others", "--exclude-standard"));
        if (outputs.size() > MAX_NAMED_OUTPUTS) {
            outputs = new ArrayList<>(tree.git()
                    .fields("ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory"));
        }
        return outputs;
    }
}
