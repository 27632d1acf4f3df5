package dev.troupe.cluster.node;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;

/**
 * The folder in which a node keeps its files. It is the first numbered folder that no other node on this machine has
 * locked, so a restarted node finds its mirrors again even at another address.
 */
final class NodeFolder implements AutoCloseable {
    static final Duration MAX_UNUSED_TIME = Duration.ofDays(30);

    private final Path path;
    private final FileChannel lock;

    private NodeFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static NodeFolder claim(Path nodes) throws IOException {
        for (int number = 1; ; number++) {
            // The folder is private, because it holds users' code and copied secrets.
            Path path = Folders.createPrivate(nodes.resolve(Integer.toString(number)));
            FileChannel lock =
                    FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() != null) {
                NodeFolder folder = new NodeFolder(path, lock);
                folder.clearLeftovers();
                return folder;
            }
            lock.close();
        }
    }

    /** Deletes the files and refs that a killed node left behind. The files may hold secrets. */
    private void clearLeftovers() {
        if (Folders.list(runs()).isEmpty()) {
            return;
        }
        for (Path repository : Folders.list(repositories())) {
            Folders.delete(repository.resolve("troupe"));
            Folders.list(repository.resolve("git/refs/troupe")).stream()
                    .filter(run -> !run.endsWith(RepositoryMirror.KEPT))
                    .forEach(Folders::delete);
        }
        Folders.delete(runs());
    }

    /**
     * Returns the folder for one repository's objects and worktrees, and deletes those of repositories that have long
     * been unused.
     */
    synchronized Path repository(String key) throws IOException {
        Instant now = Instant.now();
        Path own =
                Files.setLastModifiedTime(Files.createDirectories(repositories().resolve(key)), FileTime.from(now));
        for (Path other : Folders.list(repositories())) {
            if (Files.getLastModifiedTime(other).toInstant().isBefore(now.minus(MAX_UNUSED_TIME))) {
                // Move it away first, because a half-deleted mirror would look like a whole one.
                Folders.delete(Files.move(other, Files.createDirectories(runs()).resolve(other.getFileName())));
            }
        }
        return own;
    }

    private Path repositories() {
        return path.resolve("repositories");
    }

    Path runs() {
        return path.resolve("runs");
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
