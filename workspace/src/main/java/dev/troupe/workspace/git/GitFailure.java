package dev.troupe.workspace.git;

/** The git program failed. The message holds what it said. */
public final class GitFailure extends RuntimeException {
    GitFailure(String message) {
        super(message);
    }

    GitFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
