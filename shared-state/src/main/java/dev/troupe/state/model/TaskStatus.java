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
    CANCELLED,
    /** The user took the task off the branch. It is not done, and it does not fail the run. */
    DROPPED;

    public boolean hasEnded() {
        return this != PENDING && this != RUNNING;
    }

    public String label() {
        return Text.label(this);
    }
}
