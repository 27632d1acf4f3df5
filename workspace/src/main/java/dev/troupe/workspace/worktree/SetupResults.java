package dev.troupe.workspace.worktree;

import static java.util.stream.Collectors.joining;

import dev.troupe.config.settings.Setup;
import dev.troupe.support.glob.Globs;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Hashes;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.ShellResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The results of setup that the worktrees of one pool share. They last as long as the process, so a kill can leave no
 * half-made one for a resume to trust. Thread-safe.
 */
final class SetupResults {
    /** How many results are kept for later use. An older one stays only while a worktree uses it. */
    private static final int MAX_RECENT = 2;

    /** @param inputs a digest of the {@code when} files, or the base commit if there are none */
    record Key(Setup setup, List<String> copy, String inputs) {}

    interface FolderSource {
        /** Returns an empty folder that no other process uses. */
        Path lock() throws IOException;
    }

    interface Attempt {
        /** Returns the result of setup if it failed. */
        Optional<ShellResult> run() throws IOException, InterruptedException;
    }

    private record Digest(List<String> when, String commit, String value) {}

    private static final class Turn {
        private final ReentrantLock lock = new ReentrantLock();
        private volatile int attempts;
        private Optional<ShellResult> failure = Optional.empty();
    }

    private final Repository repository;
    private final FolderSource source;
    private final Map<Key, Turn> turns = new ConcurrentHashMap<>();
    private final Map<Setup, Key> firstKeys = new ConcurrentHashMap<>();
    private final Set<Setup> bound = ConcurrentHashMap.newKeySet();
    private final List<SetupResult> results = new ArrayList<>();
    private final Map<Provisioner, SetupResult> users = new HashMap<>();
    private volatile @Nullable Digest lastDigest;
    private @Nullable Path folder;
    private int made;

    SetupResults(Repository repository, FolderSource source) {
        this.repository = repository;
        this.source = source;
    }

    Key keyOf(Setup setup, List<String> copy, String base, String snapshot) {
        return new Key(setup, copy, setup.when().isEmpty() ? base : digest(setup.when(), snapshot));
    }

    /** The whole tree is listed only when one of the files has changed since the last call. */
    private String digest(List<String> when, String commit) {
        Globs globs = Globs.of(when);
        Digest last = lastDigest;
        String value;
        if (last != null
                && last.when().equals(when)
                && (last.commit().equals(commit)
                        || repository.commits().paths(last.commit(), commit).stream()
                                .noneMatch(globs::matches))) {
            value = last.value();
        } else {
            value = Hashes.shortOf(
                    new GitRevision(repository, commit)
                            .items().stream()
                                    .filter(item -> globs.matches(item.path()))
                                    .map(Object::toString)
                                    .collect(joining("\0")),
                    32);
        }
        lastDigest = new Digest(when, commit, value);
        return value;
    }

    /**
     * Whether to make a shared result for this key. With no {@code when}, nearly every later task has a key of its own,
     * and setup is quicker on top of what its worktree has.
     */
    boolean isWorthSharing(Key key) {
        return !bound.contains(key.setup())
                && (!key.setup().when().isEmpty()
                        || firstKeys.computeIfAbsent(key.setup(), setup -> key).equals(key));
    }

    /** Notes that what this setup makes works only in the worktree where it ran. */
    void markBoundToWorktree(Setup setup) {
        bound.add(setup);
    }

    /** Lets one thread at a time try to make a result. Those that waited for an attempt that failed get its failure. */
    Optional<ShellResult> inTurn(Key key, Attempt attempt) throws IOException, InterruptedException {
        Turn turn = turns.computeIfAbsent(key, unused -> new Turn());
        int before = turn.attempts;
        turn.lock.lockInterruptibly();
        try {
            if (turn.attempts == before || turn.failure.isEmpty()) {
                turn.failure = attempt.run();
                turn.attempts = before + 1;
            }
            return turn.failure;
        } finally {
            turn.lock.unlock();
        }
    }

    /** Returns the result for this key if there is one, and keeps it for as long as this user has it. */
    synchronized @Nullable SetupResult acquire(Provisioner user, Key key) {
        SetupResult found = results.stream()
                .filter(result -> result.key().equals(key))
                .findFirst()
                .orElse(null);
        if (found != null) {
            users.put(user, found);
        }
        return found;
    }

    synchronized void release(Provisioner user) {
        users.remove(user);
    }

    synchronized Path newFolder() throws IOException {
        if (folder == null) {
            folder = source.lock();
        }
        return Files.createDirectories(folder.resolve(Integer.toString(++made)));
    }

    void publish(Provisioner maker, SetupResult result) {
        List<SetupResult> unused;
        synchronized (this) {
            results.add(result);
            users.put(maker, result);
            unused = results.stream()
                    .limit(Math.max(0, results.size() - MAX_RECENT))
                    .filter(old -> !users.containsValue(old))
                    .toList();
            results.removeAll(unused);
        }
        unused.forEach(old -> Folders.delete(old.folder()));
    }
}
