package dev.troupe.app.cli;

import java.io.IOException;

/** One subcommand. */
public interface Command {
    String name();

    CommandSyntax syntax();

    /** Returns the exit code. */
    int run(Invocation invocation) throws IOException, InterruptedException;
}
