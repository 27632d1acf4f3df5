package dev.troupe.state.model;

import dev.troupe.support.text.Text;

/** Where a run stands. */
public enum RunStatus {
    PLANNED,
    RUNNING,
    SUCCEEDED,
    FAILED,
    PAUSED,
    INTERRUPTED,
    CANCELLED;

    /** Whether the run has finished, so that only a retry, a new plan or new options can take it further. */
    public boolean isFinal() {
        return this == SUCCEEDED || this == FAILED || this == CANCELLED;
    }

    public String label() {
        return Text.label(this);
    }
}
