package dev.troupe.app.cli;

import java.io.IOException;
import java.util.Locale;

/** One subcommand of {@code troupe}. {@link Commands} lists them all. */
public interface Command {
    /** Returns the word that the user types. It comes from the class's name, so that {@code RunCommand} is {@code run}. */
    default String name() {
        return getClass().getSimpleName().replace("Command", "").toLowerCase(Locale.ROOT);
    }

    CommandSyntax syntax();

    /** Returns the exit code. */
    int run(Invocation invocation) throws IOException, InterruptedException;
}
