package dev.troupe.state.model;

import dev.troupe.support.text.Text;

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
        return Text.label(this);
    }
}
