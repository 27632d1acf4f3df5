package dev.troupe.state.memory;

import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.MemoryEvent.MemoryAdded;
import dev.troupe.state.event.MemoryEvent.MemoryForgotten;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.JournalFailure;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.support.text.UserError;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A repository's memories. They are kept in one journal, which each write locks, opens and closes. It is thread-safe.
 */
public final class Memories {
    /** Caches the content of each journal, so that a thousand agents need to read it only once. */
    private static final Map<Path, Reading> READINGS = new ConcurrentHashMap<>();

    private record Reading(String stamp, List<Memory> memories, MemoryRanking ranking) {}

    private final Path folder;
    private final Path lock;

    public Memories(RunFolders runs) {
        folder = runs.home().resolve("memory");
        lock = runs.home().resolve("memory.lock");
    }

    /**
     * Adds a memory and returns its id. The same text for the same role is kept only once. If its files are the same
     * too, nothing changes. If they differ, the new memory replaces the old one and has a new id.
     */
    public long add(String text, Map<String, String> files, @Nullable String role, @Nullable String run) {
        if (text.isBlank()) {
            throw new UserError("a memory needs some text. Say what should be remembered.");
        }
        MemoryAdded added = new MemoryAdded(text.strip(), new TreeMap<>(files), role, run);
        return FileMutex.holding(lock, () -> {
            List<EventDraft> drafts = new ArrayList<>();
            for (Memory old : readLocked().memories()) {
                if (old.text().equals(added.text()) && Objects.equals(old.role(), role)) {
                    if (old.files().equals(files)) {
                        return old.id();
                    }
                    drafts.add(new EventDraft(null, new MemoryForgotten(old.id())));
                }
            }
            drafts.add(new EventDraft(null, added));
            return write(drafts);
        });
    }

    /** Returns whether there was such a memory. */
    public boolean forget(long id) {
        return JournalReader.exists(folder)
                && FileMutex.holding(lock, () -> {
                    boolean known = readLocked().memories().stream().anyMatch(memory -> memory.id() == id);
                    if (known) {
                        write(List.of(new EventDraft(null, new MemoryForgotten(id))));
                    }
                    return known;
                });
    }

    /** Lists the memories, oldest first. */
    public List<Memory> list() {
        return JournalReader.exists(folder) ? read().memories() : List.of();
    }

    /**
     * Returns the memories that are relevant to a task, best first, among those kept for this role or for all roles.
     *
     * @param topic any text. A memory matches if it shares a word with the topic, or is about a file that the topic
     *     names.
     * @param inScope a memory also matches if this accepts one of its files
     */
    public List<Memory> relevant(String topic, Predicate<String> inScope, @Nullable String role, int max) {
        return max > 0 && JournalReader.exists(folder) ? read().ranking().best(topic, inScope, role, max) : List.of();
    }

    /** A text that changes with each write, found without opening the journal. */
    public String stamp() {
        return JournalReader.stamp(folder);
    }

    private Reading read() {
        Reading last = READINGS.get(folder);
        return last != null && last.stamp().equals(stamp()) ? last : FileMutex.holding(lock, this::readLocked);
    }

    private Reading readLocked() {
        String stamp = stamp();
        Reading last = READINGS.get(folder);
        boolean exists = JournalReader.exists(folder);
        if (exists && last != null && last.stamp().equals(stamp)) {
            return last;
        }
        List<Memory> memories = exists ? fold() : List.of();
        Reading next = new Reading(stamp, memories, new MemoryRanking(memories));
        READINGS.put(folder, next);
        if (last != null) {
            last.ranking().retire();
        }
        return next;
    }

    private List<Memory> fold() {
        Map<Long, Memory> kept = new LinkedHashMap<>();
        try (JournalReader reader = JournalReader.open(folder)) {
            reader.read(0, entry -> {
                if (entry.event() instanceof MemoryAdded added) {
                    Map<String, String> files = Collections.unmodifiableMap(new TreeMap<>(added.files()));
                    kept.put(
                            entry.seq(),
                            new Memory(entry.seq(), entry.time(), added.text(), files, added.role(), added.run()));
                } else if (entry.event() instanceof MemoryForgotten forgotten) {
                    kept.remove(forgotten.id());
                }
            });
        } catch (UserError e) {
            throw new UserError(
                    e.getMessage() + " That journal holds the memories: to go on without them, move it away.", e);
        }
        return List.copyOf(kept.values());
    }

    /** Returns the last seq written. */
    private long write(List<EventDraft> drafts) {
        try (Journal journal = Journal.tryOpen(folder)
                .orElseThrow(
                        () -> new UserError("another program has " + folder + " open. Close it, then try again."))) {
            return journal.appendNow(drafts).get(drafts.size() - 1).seq();
        } catch (JournalFailure e) {
            throw new UserError(
                    "the memories were not changed: " + e.getMessage()
                            + ". Check that you may write there and that the disk has room.",
                    e);
        }
    }
}
