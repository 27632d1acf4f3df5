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
 * Where a node keeps its files: the first numbered folder that no other node on this machine holds. So a node that is
 * started again finds its mirrors, at whichever address.
 */
final class NodeFolder implements AutoCloseable {
    static final Duration KEPT_UNUSED = Duration.ofDays(30);

    private final Path path;
    private final FileChannel lock;

    private NodeFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static NodeFolder claim(Path nodes) throws IOException {
        for (int number = 1; ; number++) {
            // It holds users' code and copied secrets.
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

    /** A node that was killed leaves its runs' files, which may hold secrets, and their refs. */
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

    /** The folder for one repository's objects and worktrees. Those of others go once they have lain unused for long. */
    synchronized Path repository(String key) throws IOException {
        Instant now = Instant.now();
        Path own =
                Files.setLastModifiedTime(Files.createDirectories(repositories().resolve(key)), FileTime.from(now));
        for (Path other : Folders.list(repositories())) {
            if (Files.getLastModifiedTime(other).toInstant().isBefore(now.minus(KEPT_UNUSED))) {
                // First out of the way, since half a mirror would pass for a whole one.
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
