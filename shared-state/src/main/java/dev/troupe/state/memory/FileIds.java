package dev.troupe.state.memory;

import java.util.Collection;
import java.util.Map;

/** Looks up the current version of files, to tell whether a note or a memory about them is stale. */
@FunctionalInterface
public interface FileIds {
    /**
     * Returns the current git blob id of each path, and leaves out missing files. A call may start a process, so ask
     * for many paths at once.
     */
    Map<String, String> of(Collection<String> paths);

    /** Whether a recorded file has changed or is gone. An empty id records that there was no such file. */
    static boolean isStale(Map<String, String> recorded, Map<String, String> now) {
        return recorded.entrySet().stream()
                .anyMatch(file -> !file.getValue().equals(now.getOrDefault(file.getKey(), "")));
    }
}
