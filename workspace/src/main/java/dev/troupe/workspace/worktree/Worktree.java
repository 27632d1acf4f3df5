package dev.troupe.workspace.worktree;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.support.io.Folders;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.UntrackedTrailers;
import dev.troupe.workspace.shell.CommandFolders;
import dev.troupe.workspace.shell.OverlayNamespace;
import dev.troupe.workspace.shell.SharedLayers;
import dev.troupe.workspace.shell.ShellResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One leased folder of the pool. It belongs to one agent at a time, or is shared by agents that only read. */
public final class Worktree {
    private static final Pattern FORCED_ADD = Pattern.compile("\\bgit\\s+(add|stage)\\b.*\\s(-\\w*f|--force)");

    /** What a command says when it cannot delete or rename a mounted folder, or move a file into one. */
    private static final Pattern MOUNT_ERROR = Pattern.compile("(?i)resource busy|EBUSY|cross-device|EXDEV");

    private final Repository repository;
    private final WorktreePool pool;
    private final Path slot;
    private final IndexedFolder tree;
    private final Provisioner provisioner;
    private final FastPath fastPath;
    private final IgnoredSources ignoredSources;
    private final OverlayNamespace overlayNamespace = new OverlayNamespace();

    /** The commit that a command's git sees as HEAD. */
    private String base = "";
    /** The commit whose files the index holds, or "" if nothing is known of this folder. */
    private String at = "";
    /** Whether the files may differ from the index. */
    private boolean touched;

    /** Whether the folder holds the files of its base and nothing else. */
    private boolean clean;

    private boolean wantsFastPath;
    private boolean keepsOverlaysMounted;
    private boolean tainted;
    private boolean hasShadowGitDir;
    /** Whether the fast path has seen all that happened since the commands' .git was made, so that none has changed it. */
    private boolean canReuseShadowGitDir;

    private @Nullable List<String> files;

    Worktree(Repository repository, WorktreePool pool, Path slot) {
        this.repository = repository;
        this.pool = pool;
        this.slot = slot;
        // Some builds take their name from their folder's.
        Path name = requireNonNullElse(repository.checkout().getFileName(), Path.of("root"));
        this.tree = new IndexedFolder(
                repository, slot.resolve("tree").resolve(name), slot.resolve("store"), slot.resolve("links"));
        this.provisioner = new Provisioner(repository, pool, this, tree, slot);
        this.fastPath = new FastPath(repository, tree);
        this.ignoredSources =
                new IgnoredSources(tree, provisioner.files(), fastPath, pool.ignoredFindings(), slot.resolve("aside"));
    }

    /** Call it if more commands are likely to follow, so that those which only edit files can do without a scan. */
    public void expectMoreCommands() {
        // The watcher would miss a write through a hard link elsewhere, and only mounts keep commands from making one.
        if (pool.sandbox().mountsAtCheckout()) {
            enableFastPath();
        }
    }

    /** Takes effect at the next lease. */
    synchronized void enableFastPath() {
        wantsFastPath = wantsFastPath || tree.hasPosixFiles();
    }

    /** Whether nothing has needed a scan since the folder was leased. */
    synchronized boolean isOnFastPath() {
        return fastPath.isInSync();
    }

    synchronized void close() {
        wantsFastPath = false;
        fastPath.close();
        unmountOverlays();
    }

    public Path folder() {
        return tree.folder();
    }

    synchronized boolean holds(String commit) {
        return at.equals(commit) && !touched;
    }

    /**
     * Makes the files those of {@code snapshot}. Ignored files stay, so builds are incremental, unless
     * {@code pristine} or another process used this folder last.
     */
    public synchronized void moveTo(String newBase, String snapshot, boolean pristine) throws IOException {
        boolean unknown = at.isEmpty() || !Files.isDirectory(folder());
        boolean moved = !at.equals(snapshot);
        boolean watched = wantsFastPath && fastPath.isAvailable();
        String from = at;
        at = "";

        Folders.delete(scratch().resolve("tmp"));
        tree.dropUntracked();
        boolean movedFast = !unknown && !pristine && fastPath.move(from, snapshot);
        if (unknown || pristine) {
            fastPath.stop();
            unmountOverlays();
            tree.reset(snapshot, true);
            provisioner.forget(pristine);
            // The private build caches are deleted too, or verify could pass because of a jar that a task installed.
            Folders.delete(scratch());
        } else if (!movedFast && (touched || watched)) {
            tree.reset(snapshot, false);
        } else if (!movedFast && moved) {
            tree.advance(snapshot);
        }
        if (!unknown && !pristine) {
            provisioner.restore();
        }
        clean = (unknown || pristine || clean) && newBase.equals(snapshot);
        if (watched && !movedFast) {
            fastPath.restart();
        }
        tree.handOver(unknown || pristine, !newBase.equals(snapshot));
        ignoredSources.startTask();
        base = newBase;
        at = snapshot;
        touched = false;
        tainted = false;
        hasShadowGitDir = false;
        canReuseShadowGitDir &= movedFast;
        files = moved ? null : files;
    }

    /** Takes back all that happened since the last snapshot. */
    public synchronized void restore() throws IOException {
        fastPath.stop();
        tree.reset(at, false);
        touched = false;
    }

    /** Call before anything may change the files. */
    public synchronized void touch() {
        touched = true;
        clean = false;
        files = null;
    }

    /**
     * Records the changes in scope as a synced commit, pins it, and undoes the others.
     *
     * @param only the one file that may have changed, or null after a command
     */
    public synchronized Snapshot snapshot(Scope scope, @Nullable String only, String ref) throws IOException {
        Optional<FastPath.Recorded> recorded = only == null ? fastPath.record(at, scope) : Optional.empty();
        if (recorded.isPresent()) {
            List<String> changed = recorded.get().changed();
            String commit = changed.isEmpty() ? null : commit(recorded.get().tree(), List.of(), ref);
            tainted = false;
            touched = false;
            return new Snapshot(commit, changed, List.of(), "", List.of());
        }
        fastPath.stop();
        if (only == null && tree.shadowGitDir().hasLeft(base)) {
            restore();
            tree.shadowGitDir().point(base, tree.index());
            return Snapshot.refused(
                    "That command checked out a commit that lacks the one this task started from, so all that it changed was undone. Stay on HEAD; to see old code, use git show COMMIT:PATH.");
        }
        ChangeStager.Staged staged = new ChangeStager(tree, base, at, scope).stage(only);
        tainted = staged.tainted();
        ignoredSources.afterSnapshot(only == null ? List.of() : staged.unrecorded());
        String commit =
                staged.changed().isEmpty() ? null : commit(tree.git().text("write-tree"), staged.untracked(), ref);
        if (!staged.strays().isEmpty() || (only == null && !staged.complaint().isEmpty())) {
            restore();
        }
        touched = false;
        files = null;
        return new Snapshot(commit, staged.changed(), staged.strays(), staged.complaint(), staged.unrecorded());
    }

    private String commit(String treeId, List<String> untracked, String ref) {
        try {
            String commit =
                    repository.commits().create(treeId, "Snapshot\n" + UntrackedTrailers.trailers(untracked), at);
            repository.refs().set(ref, commit);
            at = commit;
            return commit;
        } catch (RuntimeException e) {
            // The index is now ahead of the last snapshot.
            fastPath.stop();
            throw e;
        }
    }

    /** Call it before a script runs, so that a {@code git add} in it can name a file that setup made. */
    public synchronized void allowAdding(String script) {
        try {
            if (hasOverlays() && FORCED_ADD.matcher(script).find()) {
                provisioner.files().flattenOverlays();
            }
            tree.showToCommands(tree.setupFiles().addedBy(script));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether commands see some provided folder as an overlay, of which the host has only what they have written. */
    public synchronized boolean hasOverlays() {
        return !provisioner.files().overlays().isEmpty();
    }

    synchronized void allowOverlays() {
        provisioner.allowOverlays();
    }

    /**
     * Call it after a command has failed. If an overlay may be the cause, it turns them into plain folders, here at once
     * and in the other worktrees from their next task on.
     *
     * @return whether it did, so that the command is worth running again
     */
    public synchronized boolean dropOverlaysAfter(String output) {
        try {
            if (!hasOverlays()
                    || !(MOUNT_ERROR.matcher(output).find()
                            || provisioner.files().hasDeletionInOverlay())) {
                return false;
            }
            pool.stopUsingOverlays();
            provisioner.files().flattenOverlays();
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes sure that the host has this file or folder, if commands see it only through an overlay. */
    public synchronized void reveal(String path) {
        try {
            provisioner.files().copyUp(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Has the next snapshot take the files of setup that a command wrote again, even with the same content. */
    public synchronized void keepRewrittenSetupFiles(Scope scope) {
        tree.setupFiles().claimRewritten(scope::allows);
    }

    /** Whether the last snapshot brought ignored files to light in a folder that other tasks have used. */
    public synchronized boolean isTainted() {
        return tainted;
    }

    /** The tracked files, and the untracked ones that are not ignored. */
    public synchronized List<String> files() {
        if (files == null) {
            Set<String> all = new TreeSet<>(tree.files());
            if (touched) {
                all.addAll(tree.git().fields("ls-files", "-z", "--others", "--exclude-standard"));
            }
            files = List.copyOf(all);
        }
        return files;
    }

    /** The submodules that the user has no copy of. */
    public synchronized List<String> emptySubmodules() {
        return tree.gitlinks().stream()
                .filter(path -> Folders.list(folder().resolve(path)).isEmpty())
                .toList();
    }

    public synchronized Optional<String> submoduleOf(String path) {
        return tree.submoduleOf(path);
    }

    /**
     * Gets ready for a command: copies files in, and runs setup if it is due.
     *
     * @param staged whether git must show every file as tracked, as a check that uses {@code git grep} expects
     * @return the result of setup, if it failed
     */
    public Optional<ShellResult> prepare(ProvisionSpec provision, boolean staged, Provisioner.Runner runner)
            throws IOException, InterruptedException {
        fastPath.expectNoChange();
        if (!hasShadowGitDir && canReuseShadowGitDir && fastPath.isInSync()) {
            tree.shadowGitDir().point(base, tree.indexOf(base, at));
        } else if (!hasShadowGitDir || !tree.shadowGitDir().exists()) {
            tree.createShadowGitDir(base, at);
            canReuseShadowGitDir = true;
        }
        hasShadowGitDir = true;
        if (provision.setup() != null) {
            // Setup may write to .git, and the provisioner changes the upper layers of the caches.
            canReuseShadowGitDir = false;
            unmountOverlays();
        }
        Files.createDirectories(scratch());
        boolean wasClean = clean;
        touch();
        Optional<ShellResult> failure = provisioner.provide(provision, base, at, wasClean, runner);
        if (!tree.shadowGitDir().exists()) {
            tree.createShadowGitDir(base, at);
        }
        if (staged) {
            tree.shadowGitDir().point(base, tree.index());
        }
        fastPath.afterPreparing(provisioner.files().overlays().keySet());
        if (fastPath.isInSync()
                && provision.setup() == null
                && provisioner.layers().equals(SharedLayers.NONE)) {
            keepsOverlaysMounted = true;
        } else {
            unmountOverlays();
        }
        return failure;
    }

    private void unmountOverlays() {
        keepsOverlaysMounted = false;
        overlayNamespace.close();
    }

    /** Call it while the files are those of the last snapshot. */
    public TrackedFiles trackedFiles() {
        return new TrackedFiles(tree, base);
    }

    public IgnoredSources ignoredSources() {
        return ignoredSources;
    }

    public CommandFolders folders() {
        return new CommandFolders(
                folder(),
                repository.checkout(),
                repository.gitDirectory(),
                scratch(),
                tree.links(),
                provisioner.layers(),
                keepsOverlaysMounted ? overlayNamespace : null);
    }

    private Path scratch() {
        return slot.resolve("scratch");
    }
}
