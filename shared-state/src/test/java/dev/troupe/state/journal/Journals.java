package dev.troupe.state.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Shorthands for tests of journals. */
public final class Journals {
    private Journals() {}

    public static Journal open(Path folder) {
        return Journal.tryOpen(folder).orElseThrow();
    }

    public static EventDraft note(String agent, String text) {
        return new EventDraft(agent, new NoteAdded(text, Map.of(), false));
    }

    public static void write(Path folder, EventDraft... drafts) {
        try (Journal journal = open(folder)) {
            journal.appendNow(List.of(drafts));
        }
    }

    public static List<JournalEntry> read(Path folder) {
        List<JournalEntry> entries = new ArrayList<>();
        try (JournalReader reader = JournalReader.open(folder)) {
            reader.read(0, entries::add);
        }
        return entries;
    }

    public static List<Path> files(Path folder, String ending) {
        return Folders.list(folder).stream()
                .filter(file -> file.toString().endsWith(ending))
                .toList();
    }

    /** Flips 16 bytes from {@code offset} on, or fewer at the file's end. */
    public static void overwrite(Path file, long offset) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        for (int i = (int) offset; i < Math.min(bytes.length, offset + 16); i++) {
            bytes[i] = (byte) ~bytes[i];
        }
        Files.write(file, bytes);
    }

    public static void truncate(Path file, int bytes) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(channel.size() - bytes);
        }
    }

    public static void setFormat(Path folder, int format) throws RocksDBException {
        try (Options options = RocksDbSetup.options();
                RocksDB db = RocksDB.open(options, folder.toString())) {
            db.put(Codec.formatKey(), Integer.toString(format).getBytes(UTF_8));
        }
    }

    /** Runs {@code work} on that many threads at once, and gives each thread's result. */
    public static <T> List<T> together(int threads, IntFunction<T> work) {
        return IntStream.range(0, threads)
                .mapToObj(thread ->
                        CompletableFuture.supplyAsync(() -> work.apply(thread), task -> new Thread(task).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }
}
