package dev.troupe.support.text;

/** A mistake that the user can fix. The message says what is wrong and what to do, and the program exits with 2. */
public final class UserError extends RuntimeException {
    public UserError(String message) {
        super(message);
    }

    public UserError(String message, Throwable cause) {
        super(message, cause);
    }
}
