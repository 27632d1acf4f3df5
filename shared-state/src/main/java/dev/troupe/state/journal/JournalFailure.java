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

    /** Whether it was a read that failed. Freeing disk space would not help then. */
    public boolean wasReading() {
        return reading;
    }
}
