package dev.troupe.benchmarks;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.ThreadParams;

/**
 * Each writer appends an event of about 300 bytes, and waits until it is on disk. The floor commits in groups too, with
 * one write and one fdatasync to a group, but it encodes nothing and keeps no index.
 */
@Threads(JournalBenchmark.WRITERS)
@Warmup(iterations = 2, time = 2)
@Measurement(iterations = 8, time = 2)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@SuppressWarnings({"NullAway.Init", "missing-explicit-ctor"}) // JMH makes the states and sets them up.
public class JournalBenchmark {
    static final int WRITERS = 256;
    private static final int EVENT_BYTES = 300;
    /** The rest of an event's bytes are its other fields. */
    private static final int TEXT_BYTES = 170;

    static void measure(Bench bench) {
        double raw = Jmh.report("Raw write and fdatasync, 256 writers", JournalBenchmark.class, "raw", bench.folder());
        double journal = Jmh.report("The journal, 256 writers", JournalBenchmark.class, "journal", bench.folder());
        Bench.report("The journal against raw (target: 70%)", 100 * journal / raw, "%");
    }

    @Benchmark
    public List<JournalEntry> journal(OpenJournal open, Writer writer) {
        return open.journal.appendNow(writer.drafts);
    }

    @Benchmark
    public boolean raw(RawFile file) {
        CompletableFuture<Boolean> synced = new CompletableFuture<>();
        file.queue.add(synced);
        return synced.join();
    }

    @State(Scope.Thread)
    public static class Writer {
        private List<EventDraft> drafts;

        @Setup
        public void choose(ThreadParams thread) {
            ToolCall call = new ToolCall("call_1", "read", Json.object(), null);
            String text = Work.textAt(thread.getThreadIndex()).substring(0, TEXT_BYTES);
            drafts = List.of(new EventDraft("t" + thread.getThreadIndex(), ToolFinished.of(call, text, false)));
        }
    }

    @State(Scope.Benchmark)
    public static class OpenJournal {
        @Param("")
        public String folder;

        private Journal journal;

        @Setup
        public void open() throws IOException {
            journal = Journal.tryOpen(Files.createTempDirectory(Path.of(folder), "journal-"))
                    .orElseThrow();
        }

        @TearDown
        public void close() {
            journal.close();
        }
    }

    @State(Scope.Benchmark)
    public static class RawFile {
        @Param("")
        public String folder;

        private final BlockingQueue<CompletableFuture<Boolean>> queue = new LinkedBlockingQueue<>();
        private final Thread writer = new Thread(this::writeUntilInterrupted);

        @Setup
        public void open() {
            writer.start();
        }

        @TearDown
        public void close() throws InterruptedException {
            writer.interrupt();
            writer.join();
        }

        private void writeUntilInterrupted() {
            ByteBuffer bytes = ByteBuffer.allocateDirect(WRITERS * EVENT_BYTES);
            byte[] event = new byte[EVENT_BYTES];
            List<CompletableFuture<Boolean>> group = new ArrayList<>();
            try (FileChannel file = FileChannel.open(Files.createTempFile(Path.of(folder), "raw-", ""), WRITE)) {
                while (true) {
                    group.add(queue.take());
                    queue.drainTo(group);
                    group.forEach(waiting -> bytes.put(event));
                    for (bytes.flip(); bytes.hasRemaining(); ) {
                        file.write(bytes);
                    }
                    file.force(false);
                    group.forEach(waiting -> waiting.complete(true));
                    group.clear();
                    bytes.clear();
                }
            } catch (InterruptedException e) {
                // The trial is over.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
