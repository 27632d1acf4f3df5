package dev.troupe.state.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.state.event.JournalEntry;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** Reads an open database. The writer and the readers of other processes share it. */
final class JournalStore implements AutoCloseable {
    static final int PAGE_EVENTS = 512;

    private static final int CACHED_BLOBS = 32;

    /** @param plain the decoded entry for each value, or null where decoding needs the database */
    private record Page(List<byte[]> values, CompletableFuture<List<@Nullable JournalEntry>> plain) {
        static Page take(RocksIterator events, long after) {
            byte[] like = Codec.eventKey(0);
            List<byte[]> values = new ArrayList<>();
            while (values.size() < PAGE_EVENTS
                    && events.isValid()
                    && Codec.seqOf(events.key(), like) == after + values.size() + 1) {
                values.add(events.value());
                events.next();
            }
            return new Page(
                    values,
                    values.size() < PAGE_EVENTS
                            ? CompletableFuture.completedFuture(decode(values, after))
                            : CompletableFuture.supplyAsync(() -> decode(values, after)));
        }

        private static List<@Nullable JournalEntry> decode(List<byte[]> values, long after) {
            List<@Nullable JournalEntry> entries = new ArrayList<>(values.size());
            values.forEach(value -> entries.add(Codec.decodePlain(after + entries.size() + 1, value)));
            return entries;
        }
    }

    private final Path folder;
    private final Options options;
    private final RocksDB db;

    /** Blobs are cached, so that agents with the same prompt prefix share one string in memory. */
    private final Map<String, String> recentBlobs = new LinkedHashMap<>(64, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, String> eldest) {
            return size() > CACHED_BLOBS;
        }
    };

    JournalStore(Path folder, Options options, RocksDB db) {
        this.folder = folder;
        this.options = options;
        this.db = db;
    }

    static UserError damaged(Path folder, String how, @Nullable Throwable cause) {
        String message = "the journal in " + folder + " is damaged: " + how + ". Nothing in it was changed. "
                + "Restore that folder from a backup, or start a new run: what landed is still on the branch.";
        return cause == null ? new UserError(message) : new UserError(message, cause);
    }

    RocksDB db() {
        return db;
    }

    void checkFormat() throws RocksDBException {
        byte[] stored = db.get(Codec.formatKey());
        int format = stored == null ? Codec.FORMAT : Integer.parseInt(new String(stored, UTF_8));
        if (format > Codec.FORMAT) {
            throw new UserError("the journal in " + folder + " has format version " + format
                    + ", and this Troupe reads up to version " + Codec.FORMAT + ". Upgrade Troupe.");
        }
    }

    long lastSeq() throws RocksDBException {
        byte[] end = Codec.eventKey(Long.MAX_VALUE);
        try (RocksIterator keys = db.newIterator()) {
            keys.seekForPrev(end);
            keys.status();
            return keys.isValid() ? Codec.seqOf(keys.key(), end) : 0;
        }
    }

    /**
     * Passes the entries after {@code after} to the sink, up to the first gap, and returns the last seq passed.
     *
     * <p>Decoding is half the work, so another thread decodes the next page while this thread delivers the current one.
     */
    long read(long after, Consumer<JournalEntry> sink) {
        long seq = after;
        try (ReadOptions once = new ReadOptions().setFillCache(false);
                RocksIterator events = db.newIterator(once)) {
            events.seek(Codec.eventKey(after + 1));
            for (Page page = Page.take(events, after); !page.values().isEmpty(); ) {
                Page next = Page.take(events, seq + page.values().size());
                List<@Nullable JournalEntry> plain = page.plain().join();
                for (int i = 0; i < plain.size(); i++) {
                    JournalEntry entry = plain.get(i);
                    sink.accept(
                            entry == null ? Codec.decode(seq + 1, page.values().get(i), this::blob) : entry);
                    seq++;
                }
                page = next;
            }
            events.status();
            return seq;
        } catch (RocksDBException | IOException e) {
            throw damaged(folder, "it cannot be read after event " + seq + " (" + e.getMessage() + ")", e);
        }
    }

    List<JournalEntry> of(String agent) {
        List<JournalEntry> entries = new ArrayList<>();
        byte[] first = Codec.agentKey(agent, 0);
        try (RocksIterator keys = db.newIterator()) {
            for (keys.seek(first); keys.isValid() && Codec.seqOf(keys.key(), first) > 0; keys.next()) {
                long seq = Codec.seqOf(keys.key(), first);
                byte[] value = db.get(Codec.eventKey(seq));
                if (value == null) {
                    throw damaged(folder, "event " + seq + " is missing", null);
                }
                entries.add(Codec.decode(seq, value, this::blob));
            }
            keys.status();
            return entries;
        } catch (RocksDBException | IOException e) {
            throw damaged(folder, "the events of " + agent + " cannot be read (" + e.getMessage() + ")", e);
        }
    }

    private synchronized String blob(String hash) {
        String text = recentBlobs.get(hash);
        if (text != null) {
            return text;
        }
        try {
            byte[] bytes = db.get(Codec.blobKey(hash));
            if (bytes == null) {
                throw damaged(folder, "the text " + hash + " is missing", null);
            }
            text = new String(bytes, UTF_8);
            recentBlobs.put(hash, text);
            return text;
        } catch (RocksDBException e) {
            throw damaged(folder, String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public void close() {
        db.close();
        options.close();
    }
}
