package dev.troupe.app;

import java.io.IOException;

/** One subcommand. */
interface Command {
    String name();

    Syntax syntax();

    /** Returns the exit code. */
    int run(Invocation call) throws IOException, InterruptedException;
}
