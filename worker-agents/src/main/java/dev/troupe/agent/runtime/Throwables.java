package dev.troupe.agent.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.GitFailure;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** What an exception means for a run, and how it is told. */
public final class Throwables {
    public static final String DISK_FULL = "The disk is full. Free some space; troupe gc may help.";

    private Throwables() {}

    /** A failure without the wrapper that a future puts around it. */
    public static Throwable causeOf(Throwable failure) {
        return failure instanceof CompletionException ? requireNonNullElse(failure.getCause(), failure) : failure;
    }

    /** A message that was written for a person needs no class name before it. */
    public static String textOf(Throwable failure) {
        return failure instanceof UserError || failure instanceof GitFailure
                ? String.valueOf(failure.getMessage())
                : failure.toString();
    }

    /** Whether a failure comes from a full disk, which no retry will mend. */
    public static boolean isDiskFull(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (Stream.of("No space left", "Disk quota exceeded", "Out of diskspace", "File too large")
                    .anyMatch(String.valueOf(cause.getMessage())::contains)) {
                return true;
            }
        }
        return false;
    }
}
