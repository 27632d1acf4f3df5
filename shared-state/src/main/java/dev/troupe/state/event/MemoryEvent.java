package dev.troupe.state.event;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The events of the repository's own journal, which holds what is remembered across runs. A memory's id is the seq of
 * its entry.
 */
public sealed interface MemoryEvent extends Event {
    /**
     * @param files the git blob id of each file that it is about, by path
     * @param role the role that it is kept for, or null for all
     * @param run where it was learnt, or null if a person added it
     */
    @EventKind("memory.added")
    record MemoryAdded(
            String text,
            Map<String, String> files,
            @Nullable String role,
            @Nullable String run) implements MemoryEvent {}

    @EventKind("memory.forgotten")
    record MemoryForgotten(long id) implements MemoryEvent {}
}
