package dev.troupe.support.text;

/** A mistake that the user can mend. The message gives the cause and the cure, and the program exits with 2. */
public final class UserError extends RuntimeException {
    public UserError(String message) {
        super(message);
    }

    public UserError(String message, Throwable cause) {
        super(message, cause);
    }
}
