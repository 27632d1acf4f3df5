package dev.troupe.workspace.shell;

import java.io.IOException;
import java.util.List;

/** A sandbox that exists. It is a type of its own so that {@link #enclose} stays inside this package. */
sealed interface ActiveSandbox extends Sandbox permits Bubblewrap, Seatbelt {
    /** Prepares the command's folders, and says how to start it inside. */
    ProcessSpec enclose(ShellCommand command, ProcessSpec plain) throws IOException;

    @Override
    default boolean active() {
        return true;
    }

    /** The programs, with their arguments, that must start inside before this sandbox is chosen. */
    default List<List<String>> trialPrograms() {
        return List.of();
    }
}
