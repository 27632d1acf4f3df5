package dev.troupe.state;

import org.jspecify.annotations.Nullable;

/** A journal could not be written. It takes no more events, and what it had acknowledged is safe. */
public final class JournalFailure extends RuntimeException {
    public JournalFailure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
