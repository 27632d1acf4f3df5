package dev.troupe.agent.shell;

import java.io.IOException;

/** A sandbox that exists. It is a type of its own so that {@link #enclose} stays inside this package. */
sealed interface Enclosure extends Sandbox permits Bubblewrap, Seatbelt {
    /** Prepares the command's folders, and says how to start it inside. */
    Launch enclose(ShellCommand command, Launch plain) throws IOException;

    @Override
    default boolean active() {
        return true;
    }
}
