package dev.troupe.state.journal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

/**
 * Tells whether a process has a journal open, by testing the lock that RocksDB holds.
 *
 * <p>POSIX drops a process's lock on a file when the process closes any handle to that file. So journals that are open
 * in this process are looked up in a set, and their lock file is never touched.
 */
final class JournalLock {
    private static final Set<Path> OPEN_HERE = new HashSet<>();

    private JournalLock() {}

    static synchronized boolean claim(Path folder) {
        return !isHeld(folder) && OPEN_HERE.add(key(folder));
    }

    static synchronized void release(Path folder) {
        OPEN_HERE.remove(key(folder));
    }

    static synchronized boolean isHeld(Path folder) {
        if (!OPEN_HERE.isEmpty() && OPEN_HERE.contains(key(folder))) {
            return true;
        }
        try (FileChannel file = FileChannel.open(folder.resolve("LOCK"), StandardOpenOption.READ)) {
            return file.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (IOException e) {
            return false;
        }
    }

    /** Returns one path for all ways of naming a folder, whether or not the folder exists yet. */
    private static Path key(Path folder) {
        Path absolute = folder.toAbsolutePath();
        try {
            return absolute.toRealPath();
        } catch (IOException e) {
            Path parent = absolute.getParent();
            return parent == null
                    ? absolute
                    : key(parent).resolve(absolute.getFileName()).normalize();
        }
    }
}
