package dev.troupe.state.journal;

import dev.troupe.state.event.JournalEntry;
import dev.troupe.support.io.Folders;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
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

/**
 * Reads a journal, and changes nothing.
 *
 * <p>It follows a live writer as a RocksDB secondary instance. With no writer it opens the database read-only, which
 * recovers in the way that a writer would. A secondary would not do there, because it fails on a torn last record and
 * ignores a missing table.
 */
public final class JournalReader implements AutoCloseable {
    /**
     * While the writer flushes, a reader can briefly miss a file or see later keys first, so it tries several times.
     */
    private static final int TRIES = 6;

    /**
     * A writer that is still recovering holds the lock, but has not yet dropped a torn record. These tries wait ten
     * seconds for it.
     */
    private static final int MAX_TRIES_BESIDE_WRITER = 250;

    private static final long RETRY_NANOS = 40_000_000;

    private final Path folder;
    private final boolean beforeWriting;
    private @Nullable JournalStore store;
    private String openedOn = "";

    private JournalReader(Path folder, boolean beforeWriting) {
        this.folder = folder;
        this.beforeWriting = beforeWriting;
    }

    public static JournalReader open(Path folder) {
        return new JournalReader(folder, false);
    }

    /** Whether a journal was ever made in this folder. A damaged one counts. */
    public static boolean exists(Path folder) {
        return Files.isDirectory(folder)
                && (Files.exists(folder.resolve("CURRENT"))
                        || lastSeqHint(folder) > 0
                        || Folders.list(folder).stream()
                                .anyMatch(file -> file.toString().endsWith(".sst")));
    }

    /** A text that changes whenever a writer opens the journal or commits, found without opening the database. */
    public static String stamp(Path folder) {
        return HighWaterMark.stamp(folder);
    }

    /** The last seq that was written, found without opening the database. It may lag after a crash. */
    public static long lastSeqHint(Path folder) {
        return HighWaterMark.read(folder).last();
    }

    /**
     * Passes each entry after {@code after} to the sink, and returns the last seq passed. Call it again to get newer
     * entries.
     *
     * @throws UserError if the journal is damaged or of a newer format
     */
    public long read(long after, Consumer<JournalEntry> sink) {
        HighWaterMark.Mark mark = HighWaterMark.read(folder);
        long seq = after;
        for (int tries = 1; ; tries++) {
            seq = current().read(seq, sink);
            // The last commit can be torn only once its writer is dead.
            if (seq >= mark.last() || (seq >= mark.safe() && (tries == TRIES || !JournalLock.isHeld(folder)))) {
                return seq;
            }
            if (tries == TRIES) {
                throw lost(seq, mark.safe());
            }
            pause();
        }
    }

    public List<JournalEntry> of(String agent) {
        return whole().of(agent);
    }

    /** Refuses a journal that has lost more than its last record, or has a bad block in any table. */
    static void checkWhole(Path folder) {
        try (JournalReader reader = new JournalReader(folder, true)) {
            reader.whole().db().verifyChecksum();
        } catch (RocksDBException e) {
            throw JournalStore.damaged(folder, String.valueOf(e.getMessage()), e);
        }
    }

    private JournalStore whole() {
        long expected = HighWaterMark.read(folder).safe();
        for (int tries = 1; ; tries++) {
            JournalStore current = current();
            try {
                long last = current.lastSeq();
                if (last >= expected) {
                    return current;
                }
                if (tries == TRIES) {
                    throw lost(last, expected);
                }
            } catch (RocksDBException e) {
                throw JournalStore.damaged(folder, String.valueOf(e.getMessage()), e);
            }
            pause();
        }
    }

    private UserError lost(long last, long expected) {
        return JournalStore.damaged(
                folder,
                "at least " + Text.count(expected, "event") + " were written, and only " + last + " can be read",
                null);
    }

    private JournalStore current() {
        int failuresAlone = 0;
        for (int tries = 1; ; tries++) {
            boolean live = hasWriter();
            try {
                JournalStore opened = refreshed(live);
                // What a read-only instance sees beside a writer is undefined in RocksDB, and a writer may have just
                // started.
                if (live || !hasWriter()) {
                    opened.checkFormat();
                    return opened;
                }
            } catch (RocksDBException e) {
                if (!live && ++failuresAlone == TRIES) {
                    throw JournalStore.damaged(folder, String.valueOf(e.getMessage()), e);
                }
                if (live && tries >= MAX_TRIES_BESIDE_WRITER) {
                    throw new UserError(
                            "cannot read the journal in " + folder + " while another process writes it ("
                                    + e.getMessage() + "). Try again.",
                            e);
                }
            }
            pause();
        }
    }

    private boolean hasWriter() {
        return !beforeWriting && JournalLock.isHeld(folder);
    }

    private JournalStore refreshed(boolean live) throws RocksDBException {
        // A secondary must be reopened when the writer changes, because the next writer may give the seq of a torn
        // record to another event.
        String now = live ? "writer " + manifest() : "still " + stamp(folder);
        if (store == null || !now.equals(openedOn)) {
            closeStore();
            store = live ? openSecondary() : openReadOnly();
            openedOn = now;
        } else if (live) {
            store.db().tryCatchUpWithPrimary();
        }
        return store;
    }

    /**
     * Returns the name of RocksDB's current manifest. It identifies the writer, because each writer starts a new one.
     */
    private String manifest() {
        try {
            return Files.readString(folder.resolve("CURRENT"));
        } catch (IOException e) {
            return "";
        }
    }

    private JournalStore openReadOnly() throws RocksDBException {
        Options options = RocksDbSetup.options();
        try {
            return new JournalStore(folder, options, RocksDB.openReadOnly(options, folder.toString()));
        } catch (RocksDBException e) {
            options.close();
            throw e;
        }
    }

    private JournalStore openSecondary() throws RocksDBException {
        Options options = RocksDbSetup.options();
        Path logs = temporaryFolder();
        try {
            return new JournalStore(
                    folder, options, RocksDB.openAsSecondary(options, folder.toString(), logs.toString()));
        } catch (RocksDBException e) {
            options.close();
            throw e;
        } finally {
            // RocksDB keeps its diagnostic log open, so the folder can be deleted now. Then a kill leaves nothing
            // behind.
            Folders.delete(logs);
        }
    }

    private static Path temporaryFolder() {
        try {
            return Files.createTempDirectory("troupe-reader-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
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
    }
}
