package dev.troupe.state.memory;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is remembered.
 *
 * @param time milliseconds since the epoch
 * @param files the git blob id of each file that it is about, by path
 * @param role the role that it is kept for, or null for all
 * @param run where it was learnt, or null if a person added it
 */
public record Memory(
        long id,
        long time,
        String text,
        Map<String, String> files,
        @Nullable String role,
        @Nullable String run) {}
