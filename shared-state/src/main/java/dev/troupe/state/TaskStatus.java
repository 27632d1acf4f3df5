package dev.troupe.state;

import java.util.Locale;

/** Where a task stands. */
public enum TaskStatus {
    PENDING,
    RUNNING,
    DONE,
    FAILED,
    LIMIT,
    SKIPPED,
    CANCELLED;

    public boolean hasEnded() {
        return this != PENDING && this != RUNNING;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
