package dev.troupe.state.journal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * A file beside the database that records how far the journal was written. It holds the last seq before the latest
 * commit, and the last seq of that commit. It is updated after each sync and is never synced itself, so it can be
 * behind the journal but never ahead of it.
 *
 * <p>A journal that ends before the first number has lost more than a torn last record, and is damaged.
 */
final class HighWaterMark implements AutoCloseable {
    private static final String NAME = "HIGH-WATER";

    /** Both numbers are 0 if there is no mark. */
    record Mark(long safe, long last) {}

    private final RandomAccessFile file;

    HighWaterMark(Path journal) throws IOException {
        file = new RandomAccessFile(journal.resolve(NAME).toFile(), "rw");
    }

    static Mark read(Path journal) {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(journal.resolve(NAME)));
            if (bytes.remaining() == 24 && (bytes.getLong(0) ^ bytes.getLong(8)) == ~bytes.getLong(16)) {
                return new Mark(bytes.getLong(0), bytes.getLong(8));
            }
            return new Mark(0, 0);
        } catch (IOException e) {
            return new Mark(0, 0);
        }
    }

    /** Returns a text that changes with each commit, and each time that a writer opens the journal. */
    static String stamp(Path journal) {
        try {
            return read(journal).last() + "@"
                    + Files.getLastModifiedTime(journal.resolve(NAME)).to(TimeUnit.MICROSECONDS);
        } catch (IOException e) {
            return "none";
        }
    }

    void write(long safe, long last) throws IOException {
        file.seek(0);
        file.write(ByteBuffer.allocate(24)
                .putLong(safe)
                .putLong(last)
                .putLong(~(safe ^ last))
                .array());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
