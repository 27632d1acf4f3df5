package dev.troupe.app.cli;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.run.RunState;

/** The exit codes. After SIGINT and SIGTERM the JVM gives 130 and 143 by itself. */
public final class ExitCode {
    public static final int OK = 0;
    static final int UNFINISHED = 1;
    public static final int BAD_INPUT = 2;
    static final int PAUSED = 3;
    /** A fault in Troupe itself. */
    public static final int BUG = 70;

    private ExitCode() {}

    static int of(RunState run) {
        return switch (run.status(false)) {
            case SUCCEEDED, PLANNED -> OK;
            case FAILED, CANCELLED -> requireNonNull(run.ended()).refused() ? BAD_INPUT : UNFINISHED;
            case PAUSED, INTERRUPTED, RUNNING -> PAUSED;
        };
    }
}
