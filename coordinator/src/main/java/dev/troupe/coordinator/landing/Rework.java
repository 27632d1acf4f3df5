package dev.troupe.coordinator.landing;

import org.jspecify.annotations.Nullable;

/** A change that the user asks for in work that has landed. */
public sealed interface Rework {
    /** Replay the branch on this commit, which becomes the run's base. */
    record Onto(String commit) implements Rework {}

    /** @param advice what an agent is to do differently, or null to run the task as it is */
    record Redo(String task, @Nullable String advice) implements Rework {}

    record Drop(String task) implements Rework {}
}
