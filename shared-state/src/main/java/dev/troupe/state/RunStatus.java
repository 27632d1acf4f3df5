package dev.troupe.state;

import java.util.Locale;

/** Where a run stands. */
public enum RunStatus {
    PLANNED,
    RUNNING,
    SUCCEEDED,
    FAILED,
    PAUSED,
    INTERRUPTED,
    CANCELLED;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
