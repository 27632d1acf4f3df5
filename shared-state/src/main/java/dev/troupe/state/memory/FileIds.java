package dev.troupe.state.memory;

import java.util.Collection;
import java.util.Map;

/** The files that notes and memories are judged against. */
@FunctionalInterface
public interface FileIds {
    /** The present git blob id of each path. A missing file is left out. One call may start a process, so batch. */
    Map<String, String> of(Collection<String> paths);

    /** Whether a recorded file has changed or is gone. An empty id records that there was no such file. */
    static boolean isStale(Map<String, String> recorded, Map<String, String> now) {
        return recorded.entrySet().stream()
                .anyMatch(file -> !file.getValue().equals(now.getOrDefault(file.getKey(), "")));
    }
}
