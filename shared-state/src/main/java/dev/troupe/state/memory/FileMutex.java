package dev.troupe.state.memory;

import static java.util.Objects.requireNonNull;

import dev.troupe.support.io.Folders;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** A lock among threads and processes, which ends with its holder's process. It is not reentrant. */
public final class FileMutex {
    /**
     * POSIX drops a process's lock when any of its handles to the file closes, so only one thread at a time may open
     * the file.
     */
    private static final Map<Path, ReentrantLock> THREADS = new ConcurrentHashMap<>();

    private FileMutex() {}

    /** Waits for the lock on {@code file}, which is made if need be, and holds it while {@code work} runs. */
    public static <T> T holding(Path file, Supplier<T> work) {
        try {
            Path real = Folders.createPrivate(requireNonNull(file.getParent()))
                    .toRealPath()
                    .resolve(file.getFileName());
            ReentrantLock threads = THREADS.computeIfAbsent(real, path -> new ReentrantLock(true));
            threads.lock();
            try (FileChannel channel = FileChannel.open(real, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                // A blocking lock can be refused as a deadlock when threads of two processes wait for different files.
                while (channel.tryLock() == null) {
                    LockSupport.parkNanos(2_000_000);
                }
                return work.get();
            } finally {
                threads.unlock();
            }
        } catch (IOException e) {
            throw new UserError(
                    "cannot lock " + file + " (" + e + "). Check that you may write there and that the disk has room.",
                    e);
        }
    }
}
