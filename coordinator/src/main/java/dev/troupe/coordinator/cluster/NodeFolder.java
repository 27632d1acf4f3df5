package dev.troupe.coordinator.cluster;

import dev.troupe.config.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Where a node keeps its files: the first numbered folder that no other node on this machine holds. So a node that is
 * started again finds its mirrors, at whichever address.
 */
final class NodeFolder implements AutoCloseable {
    private final Path path;
    private final FileChannel lock;

    private NodeFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static NodeFolder claim(Path nodes) throws IOException {
        for (int number = 1; ; number++) {
            // It holds users' code and copied secrets.
            Path path = Files.createDirectories(
                    nodes.resolve(Integer.toString(number)),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            FileChannel lock =
                    FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() != null) {
                NodeFolder folder = new NodeFolder(path, lock);
                // Left by a node that was killed.
                Folders.delete(folder.runs());
                return folder;
            }
            lock.close();
        }
    }

    Path mirrors() {
        return path.resolve("mirrors");
    }

    Path runs() {
        return path.resolve("runs");
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
