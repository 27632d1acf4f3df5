package dev.troupe.workspace.git;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The objects that were written last, which a landing and the other worktrees are about to read. Thread-safe. */
final class RecentObjects {
    /** Roughly what an entry takes besides its content. */
    private static final int ENTRY_BYTES = 200;

    @SuppressWarnings("ArrayRecordComponent")
    record Entry(String type, byte[] content) {
        private long bytes() {
            return (long) content.length + ENTRY_BYTES;
        }
    }

    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final long maxBytes;
    private long bytes;

    RecentObjects(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    synchronized void add(String id, Entry entry) {
        if (entries.putIfAbsent(id, entry) == null) {
            bytes += entry.bytes();
        }
        for (Iterator<Entry> oldest = entries.values().iterator(); bytes > maxBytes; oldest.remove()) {
            bytes -= oldest.next().bytes();
        }
    }

    synchronized @Nullable Entry get(String id) {
        return entries.get(id);
    }
}
