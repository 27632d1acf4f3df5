package dev.troupe.state;

import dev.troupe.config.Folders;
import dev.troupe.config.Text;
import dev.troupe.config.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Reads a journal that another process may be writing, as a RocksDB secondary. It changes nothing. */
public final class JournalReader implements AutoCloseable {
    /** A flush in the writer can hide a file or show later keys first, for a moment. */
    private static final int TRIES = 6;

    private static final long RETRY_NANOS = 40_000_000;

    private final Path folder;
    private final Path logs;
    private @Nullable Store store;

    private JournalReader(Path folder, Path logs) {
        this.folder = folder;
        this.logs = logs;
    }

    public static JournalReader open(Path folder) {
        try {
            return new JournalReader(folder, Files.createTempDirectory("troupe-reader-"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The last seq that was written, found without opening the database. It may lag after a crash. */
    public static long lastSeqHint(Path folder) {
        return HighWater.read(folder).last();
    }

    /**
     * Gives each entry after {@code after} that is there now, and returns the last seq given. Call it again to follow.
     *
     * @throws UserError if the journal is damaged or of a newer format
     */
    public long read(long after, Consumer<Entry> sink) {
        long expected = HighWater.read(folder).safe();
        long seq = after;
        for (int tries = 1; ; tries++) {
            seq = current().read(seq, sink);
            if (seq >= expected) {
                return seq;
            }
            if (tries == TRIES) {
                throw lost(seq, expected);
            }
            pause();
        }
    }

    public List<Entry> of(String agent) {
        return current().of(agent);
    }

    /** Refuses a journal that has lost more than its last record. */
    void checkWhole() throws RocksDBException {
        long expected = HighWater.read(folder).safe();
        long last = current().lastSeq();
        if (last < expected) {
            throw lost(last, expected);
        }
    }

    private UserError lost(long last, long expected) {
        return Store.damaged(
                folder,
                "at least " + Text.count(expected, "event") + " were written, and only " + last + " can be read",
                null);
    }

    private Store current() {
        for (int tries = 1; ; tries++) {
            try {
                if (store == null) {
                    store = openSecondary();
                    store.checkFormat();
                } else {
                    store.db().tryCatchUpWithPrimary();
                }
                return store;
            } catch (RocksDBException e) {
                if (tries == TRIES) {
                    throw Store.damaged(folder, String.valueOf(e.getMessage()), e);
                }
                pause();
            }
        }
    }

    private Store openSecondary() throws RocksDBException {
        Options options = Rocks.options();
        try {
            return new Store(folder, options, RocksDB.openAsSecondary(options, folder.toString(), logs.toString()));
        } catch (RocksDBException e) {
            options.close();
            throw e;
        }
    }

    private void pause() {
        closeStore();
        LockSupport.parkNanos(RETRY_NANOS);
    }

    private void closeStore() {
        if (store != null) {
            store.close();
            store = null;
        }
    }

    @Override
    public void close() {
        closeStore();
        Folders.delete(logs);
    }
}
