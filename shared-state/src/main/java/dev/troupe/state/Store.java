package dev.troupe.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.config.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** Reads an open database. The writer and the readers of other processes share it. */
final class Store implements AutoCloseable {
    private static final int CACHED_BLOBS = 32;

    private final Path folder;
    private final Options options;
    private final RocksDB db;

    /** Agents that share a prefix also share its one string. */
    private final Map<String, String> recentBlobs = new LinkedHashMap<>(64, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, String> eldest) {
            return size() > CACHED_BLOBS;
        }
    };

    Store(Path folder, Options options, RocksDB db) {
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

    /** Gives the entries after {@code after} up to the first gap, and returns the last seq given. */
    long read(long after, Consumer<Entry> sink) {
        long seq = after;
        byte[] first = Codec.eventKey(after + 1);
        try (RocksIterator events = db.newIterator()) {
            for (events.seek(first); events.isValid() && Codec.seqOf(events.key(), first) == seq + 1; events.next()) {
                sink.accept(Codec.decode(++seq, events.value(), this::blob));
            }
            events.status();
            return seq;
        } catch (RocksDBException | IOException e) {
            throw damaged(folder, "it cannot be read after event " + seq + " (" + e.getMessage() + ")", e);
        }
    }

    List<Entry> of(String agent) {
        List<Entry> entries = new ArrayList<>();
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
