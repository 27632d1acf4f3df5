package dev.troupe.workspace.worktree;

import static java.util.Objects.requireNonNull;

import dev.troupe.config.settings.Directories;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Hashes;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The worktrees of one repository, outside it. A new one costs a full checkout and an old one only the files that
 * differ, so they outlive runs. A process holds a folder by a file lock until it ends.
 */
public final class WorktreePool implements AutoCloseable {
    /** Closing any handle to a file drops this process's lock on it, so a lock file is never opened twice. */
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private record Slot(Path folder, FileChannel lock) {}

    private static final class Shared {
        private final Worktree worktree;
        private int readers;
        private boolean ready;

        Shared(Worktree worktree) {
            this.worktree = worktree;
        }
    }

    private final Repository repository;
    private final Path folder;
    private final Sandbox sandbox;
    private final SetupResults setupResults;
    private final IgnoredSources.Findings ignoredFindings = new IgnoredSources.Findings();
    private final List<Slot> slots = new ArrayList<>();
    private final List<Worktree> all = new ArrayList<>();
    private final Deque<Worktree> free = new ArrayDeque<>();
    private final Map<String, Shared> shared = new HashMap<>();
    private final List<Path> setupFolders = new ArrayList<>();
    private volatile boolean overlays;

    public WorktreePool(Repository repository) {
        this(repository, Sandbox.none());
    }

    /** @param sandbox where the commands in these worktrees run */
    public WorktreePool(Repository repository, Sandbox sandbox) {
        this.sandbox = sandbox;
        this.overlays = sandbox.hasOverlays();
        this.setupResults = new SetupResults(repository, this::lockSetupFolder);
        this.repository = repository;
        String name = Hashes.shortOf(repository.gitDirectory().toString(), 12);
        this.folder = new Directories(repository.environment())
                .state()
                .resolve("worktrees")
                .resolve(name);
    }

    /** Leases a worktree for exclusive use, with the files of {@code snapshot} and HEAD at {@code base}. */
    public Worktree lease(String base, String snapshot, boolean pristine) throws IOException {
        Worktree worktree = take(snapshot);
        boolean ready = false;
        try {
            worktree.moveTo(base, snapshot, pristine);
            ready = true;
            return worktree;
        } finally {
            if (!ready) {
                release(worktree);
            }
        }
    }

    /** Leases a worktree that holds this commit and nothing else, to run setup for all the others. */
    Worktree leaseClean(String commit) throws IOException {
        Worktree worktree = lease(commit, commit, true);
        worktree.allowOverlays();
        return worktree;
    }

    Sandbox sandbox() {
        return sandbox;
    }

    SetupResults setupResults() {
        return setupResults;
    }

    IgnoredSources.Findings ignoredFindings() {
        return ignoredFindings;
    }

    boolean usesOverlays() {
        return overlays;
    }

    /** Has worktrees get plain folders from now on, because this run's commands need those. */
    void stopUsingOverlays() {
        overlays = false;
    }

    /** The results of setup are held like a worktree, so the next run or gc removes what a killed run left. */
    private synchronized Path lockSetupFolder() throws IOException {
        for (int number = 1; ; number++) {
            Slot slot = tryLock(folder.resolve("setup-" + number));
            if (slot != null) {
                slots.add(slot);
                Path results = slot.folder().resolve("results");
                Folders.delete(results);
                setupFolders.add(results);
                return results;
            }
        }
    }

    public synchronized void release(Worktree worktree) {
        free.push(worktree);
    }

    /** The one worktree that all readers of this commit share. */
    public Worktree share(String commit) throws IOException {
        Shared entry;
        synchronized (this) {
            entry = shared.get(commit);
            if (entry == null) {
                entry = new Shared(take(commit));
                shared.put(commit, entry);
            }
            entry.readers++;
        }
        synchronized (entry) {
            try {
                if (!entry.ready) {
                    entry.worktree.moveTo(commit, commit, false);
                    entry.ready = true;
                }
                return entry.worktree;
            } finally {
                if (!entry.ready) {
                    unshare(commit);
                }
            }
        }
    }

    public synchronized void unshare(String commit) {
        Shared entry = requireNonNull(shared.get(commit));
        if (--entry.readers == 0) {
            shared.remove(commit);
            release(entry.worktree);
        }
    }

    private synchronized Worktree take(String commit) throws IOException {
        Worktree best = free.stream()
                .filter(worktree -> worktree.holds(commit))
                .findFirst()
                .orElse(free.peek());
        if (best != null) {
            free.remove(best);
            return best;
        }
        for (int number = 1; ; number++) {
            Slot slot = tryLock(folder.resolve(Integer.toString(number)));
            if (slot != null) {
                slots.add(slot);
                Worktree worktree = new Worktree(repository, this, slot.folder());
                all.add(worktree);
                return worktree;
            }
        }
    }

    private static @Nullable Slot tryLock(Path slot) throws IOException {
        if (!HELD_HERE.add(slot)) {
            return null;
        }
        boolean held = false;
        try {
            Files.createDirectories(slot);
            // The state folder can lie inside a repository, such as one of dotfiles.
            Files.writeString(slot.resolveSibling(".gitignore"), "*\n");
            // Worktrees hold the user's code and copied secrets.
            Folders.makePrivate(slot);
            FileChannel lock =
                    FileChannel.open(slot.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            held = lock.tryLock() != null;
            if (held) {
                return new Slot(slot, lock);
            }
            lock.close();
            return null;
        } finally {
            if (!held) {
                HELD_HERE.remove(slot);
            }
        }
    }

    /** Empties every worktree that no run holds, and returns the bytes freed. */
    public long removeIdle() throws IOException {
        long freed = 0;
        for (Path candidate : Folders.list(folder)) {
            Slot slot = Files.isDirectory(candidate) ? tryLock(candidate) : null;
            if (slot != null) {
                for (Path part : Folders.list(candidate)) {
                    if (!part.endsWith("lock")) {
                        freed += Folders.bytes(part);
                        Folders.delete(part);
                    }
                }
                unlock(slot);
            }
        }
        return freed;
    }

    private static void unlock(Slot slot) throws IOException {
        slot.lock().close();
        HELD_HERE.remove(slot.folder());
    }

    @Override
    public synchronized void close() {
        all.forEach(Worktree::close);
        all.clear();
        repository.endBatchProcesses();
        try {
            setupFolders.forEach(Folders::delete);
            setupFolders.clear();
            for (Slot slot : slots) {
                unlock(slot);
            }
            slots.clear();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
