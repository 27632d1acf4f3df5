package dev.troupe.state.journal;

import org.jspecify.annotations.Nullable;

/** A journal could not be written or read. It takes no more events, and what it had acknowledged is safe. */
public final class JournalFailure extends RuntimeException {
    private final boolean reading;

    public JournalFailure(String message, @Nullable Throwable cause) {
        this(message, cause, false);
    }

    JournalFailure(String message, @Nullable Throwable cause, boolean reading) {
        super(message, cause);
        this.reading = reading;
    }

    /** Whether a read failed, which more room on the disk would not mend. */
    public boolean wasReading() {
        return reading;
    }
}
