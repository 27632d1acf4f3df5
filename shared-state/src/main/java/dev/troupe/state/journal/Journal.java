package dev.troupe.state.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.support.io.Threads;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import org.slf4j.LoggerFactory;

/**
 * An append-only log of events in RocksDB, owned by one process.
 *
 * <p>One thread writes. It takes all that has queued up while the last sync ran and commits it with one sync, so many
 * agents share the cost. After a failed write nothing more is accepted: no effect may follow an unrecorded event.
 */
public final class Journal implements EventLog, AutoCloseable {
    private static final int MAX_IN_GROUP = 4096;
    /** A reader that tests the lock holds it for an instant, so a writer tries several times. */
    private static final int LOCK_TRIES = 10;

    /** Each opening for writing adds a RocksDB table, and a reader has to open them all. */
    static final int MAX_TABLES = 16;

    private static final byte[] NOTHING = {};

    private record Request(
            List<Codec.Encoded> events, @Nullable String load, CompletableFuture<List<JournalEntry>> done) {}

    private final Path folder;
    private final JournalStore store;
    private final HighWaterMark highWater;
    private final WriteOptions synced = new WriteOptions().setSync(true);
    private final BlockingQueue<Request> queue = new LinkedBlockingQueue<>();
    private final Request end = new Request(List.of(), null, new CompletableFuture<>());
    private final Set<String> writtenBlobs = new HashSet<>();
    private final Thread writer = Threads.named("troupe-journal").newThread(this::writeUntilClosed);
    private volatile Consumer<List<JournalEntry>> committed = entries -> {};
    private volatile Consumer<JournalFailure> failed = failure -> {};
    private @Nullable JournalFailure failure;
    private boolean closed;
    private long lastSeq;

    private Journal(Path folder, JournalStore store) throws RocksDBException, IOException {
        this.folder = folder;
        this.store = store;
        this.lastSeq = store.lastSeq();
        this.highWater = new HighWaterMark(folder);
        highWater.write(Math.min(HighWaterMark.read(folder).safe(), lastSeq), lastSeq);
    }

    /** Opens or creates a journal. Returns empty if another writer holds it. */
    public static Optional<Journal> tryOpen(Path folder) {
        if (!JournalLock.claim(folder)) {
            return Optional.empty();
        }
        Optional<Journal> journal = Optional.empty();
        try {
            journal = openClaimed(folder);
            journal.ifPresent(opened -> opened.writer.start());
            return journal;
        } catch (RocksDBException | IOException e) {
            throw new JournalFailure("cannot open the journal in " + folder + ": " + e.getMessage(), e);
        } finally {
            if (journal.isEmpty()) {
                JournalLock.release(folder);
            }
        }
    }

    /**
     * Loads the library and classes that a run's first events need. Another thread can call it early, to speed up the
     * launch.
     */
    public static void preload() {
        RocksDbSetup.load();
        Codec.preload(List.of(
                RunEvent.RunStarted.class,
                RunEvent.PlanAccepted.class,
                AgentEvent.AgentAssigned.class,
                AgentEvent.AgentTold.class,
                AgentEvent.ModelRequested.class));
    }

    /** Whether a live process has this journal open. */
    public static boolean isHeld(Path folder) {
        return JournalLock.isHeld(folder);
    }

    private static Optional<Journal> openClaimed(Path folder) throws RocksDBException, IOException {
        boolean fresh = !JournalReader.exists(folder);
        if (!fresh) {
            // Opening for writing discards everything after a bad record, so check for damage first.
            JournalReader.checkWhole(folder);
        }
        Files.createDirectories(folder);
        Options options = RocksDbSetup.options().setCreateIfMissing(fresh);
        for (int tries = 1; tries <= LOCK_TRIES; tries++) {
            try {
                return Optional.of(
                        over(folder, new JournalStore(folder, options, RocksDB.open(options, folder.toString()))));
            } catch (RocksDBException e) {
                if (!String.valueOf(e.getMessage()).contains("While lock file")) {
                    options.close();
                    throw e;
                }
                LockSupport.parkNanos(20_000_000);
            }
        }
        options.close();
        return Optional.empty();
    }

    private static Journal over(Path folder, JournalStore store) throws RocksDBException, IOException {
        try {
            store.checkFormat();
            return new Journal(folder, store);
        } catch (RocksDBException | IOException | UserError e) {
            store.close();
            throw e;
        }
    }

    @Override
    public CompletableFuture<List<JournalEntry>> append(List<EventDraft> drafts) {
        List<Codec.Encoded> events = new ArrayList<>(drafts.size());
        for (EventDraft draft : drafts) {
            events.add(Codec.encode(draft));
        }
        return submit(new Request(events, null, new CompletableFuture<>()));
    }

    /** Appends another journal's entries with their own times, and waits. */
    public void copy(List<JournalEntry> entries) {
        List<Codec.Encoded> events = entries.stream()
                .map(entry -> Codec.encode(new EventDraft(entry.agent(), entry.event()))
                        .at(entry.time()))
                .toList();
        await(submit(new Request(events, null, new CompletableFuture<>())));
    }

    /** Appends and waits. */
    public List<JournalEntry> appendNow(List<EventDraft> drafts) {
        return await(append(drafts));
    }

    private static List<JournalEntry> await(CompletableFuture<List<JournalEntry>> written) {
        try {
            return written.join();
        } catch (CompletionException e) {
            throw new JournalFailure(
                    String.valueOf(requireNonNullElse(e.getCause(), e).getMessage()), e);
        }
    }

    @Override
    public CompletableFuture<List<JournalEntry>> load(String agent) {
        return submit(new Request(List.of(), agent, new CompletableFuture<>()));
    }

    @Override
    public void listen(Consumer<List<JournalEntry>> committed, Consumer<JournalFailure> failed) {
        this.committed = committed;
        this.failed = failed;
    }

    /** Passes every entry to the sink. Call it before anyone else appends. */
    public void replay(Consumer<JournalEntry> sink) {
        replayAfter(0, sink);
    }

    public void replayAfter(long seq, Consumer<JournalEntry> sink) {
        long last = store.read(seq, sink);
        if (last < lastSeq) {
            throw JournalStore.damaged(folder, "event " + (last + 1) + " is missing", null);
        }
    }

    private synchronized CompletableFuture<List<JournalEntry>> submit(Request request) {
        if (closed) {
            request.done().completeExceptionally(new JournalFailure("the journal is closed", null));
        } else {
            queue.add(request);
        }
        return request.done();
    }

    private void writeUntilClosed() {
        List<Request> group = new ArrayList<>();
        while (!end.done().isDone()) {
            try {
                group.add(queue.take());
            } catch (InterruptedException e) {
                return;
            }
            queue.drainTo(group, MAX_IN_GROUP);
            commit(group);
            group.clear();
        }
    }

    private void commit(List<Request> group) {
        try {
            if (failure == null) {
                acknowledge(group, write(group));
                return;
            }
        } catch (RocksDBException | IOException | RuntimeException | Error e) {
            // This thread must outlive any failure, or all who wait for it would wait for ever.
            fail(new JournalFailure("the journal could not be written (" + e.getMessage() + ")", e));
        }
        for (Request request : group) {
            request.done().completeExceptionally(requireNonNull(failure));
        }
    }

    private void fail(JournalFailure cause) {
        failure = cause;
        try {
            failed.accept(cause);
        } catch (RuntimeException e) {
            cause.addSuppressed(e);
        }
    }

    private List<JournalEntry> write(List<Request> group) throws RocksDBException, IOException {
        List<JournalEntry> entries = new ArrayList<>();
        long time = System.currentTimeMillis();
        try (WriteBatch batch = new WriteBatch()) {
            for (Request request : group) {
                for (Codec.Encoded event : request.events()) {
                    JournalEntry entry = new JournalEntry(
                            lastSeq + entries.size() + 1,
                            event.time() == 0 ? time : event.time(),
                            event.draft().agent(),
                            event.draft().event());
                    put(batch, entry, event);
                    entries.add(entry);
                }
            }
            // The index is written after the events, because RocksDB inserts consecutive ascending keys without
            // searching.
            for (JournalEntry entry : entries) {
                if (entry.agent() != null) {
                    batch.put(Codec.agentKey(entry.agent(), entry.seq()), NOTHING);
                }
            }
            if (!entries.isEmpty()) {
                store.db().write(synced, batch);
                highWater.write(lastSeq, lastSeq + entries.size());
                lastSeq += entries.size();
            }
        }
        return entries;
    }

    private void put(WriteBatch batch, JournalEntry entry, Codec.Encoded event) throws RocksDBException {
        if (entry.seq() == 1) {
            batch.put(Codec.formatKey(), Integer.toString(Codec.FORMAT).getBytes(UTF_8));
        }
        for (Map.Entry<String, byte[]> blob : event.blobs().entrySet()) {
            if (writtenBlobs.add(blob.getKey())) {
                batch.put(Codec.blobKey(blob.getKey()), blob.getValue());
            }
        }
        batch.put(Codec.eventKey(entry.seq()), Codec.value(entry.time(), event));
    }

    private void acknowledge(List<Request> group, List<JournalEntry> entries) {
        if (!entries.isEmpty()) {
            committed.accept(entries);
        }
        int next = 0;
        for (Request request : group) {
            List<JournalEntry> own =
                    entries.subList(next, next + request.events().size());
            next += own.size();
            if (request.load() == null) {
                request.done().complete(own);
            } else {
                answerLoad(request.load(), request.done());
            }
        }
    }

    /** A failed read stops the journal too. The writes of the same group are on disk by then, and stay acknowledged. */
    private void answerLoad(String agent, CompletableFuture<List<JournalEntry>> done) {
        try {
            done.complete(store.of(agent));
        } catch (RuntimeException e) {
            JournalFailure unread =
                    new JournalFailure("the journal could not be read (" + e.getMessage() + ")", e, true);
            if (failure == null) {
                fail(unread);
            }
            done.completeExceptionally(unread);
        }
    }

    /** Commits what is queued, then moves the log into compressed tables, which are small and quick to open. */
    @Override
    public void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            queue.add(end);
            closed = true;
        }
        end.done().exceptionally(ignored -> List.of()).join();
        try (store;
                highWater;
                synced;
                FlushOptions waiting = new FlushOptions().setWaitForFlush(true)) {
            store.db().flush(waiting);
            // The write-ahead log is now empty, so no record can be torn, and any later loss counts as damage.
            highWater.write(lastSeq, lastSeq);
            mergeTables();
        } catch (RocksDBException | IOException e) {
            // All that was acknowledged is in the synced log, which the next open reads.
            LoggerFactory.getLogger(Journal.class).warn("The journal could not be flushed as it closed.", e);
        } finally {
            JournalLock.release(folder);
        }
    }

    private void mergeTables() throws RocksDBException {
        if (store.db().getLiveFilesMetaData().size() > MAX_TABLES) {
            try (CompactRangeOptions all = new CompactRangeOptions()
                    .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForce)) {
                store.db().compactRange(store.db().getDefaultColumnFamily(), null, null, all);
            }
        }
    }
}
