package dev.troupe.agent.shell;

import dev.troupe.config.Folders;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What confines commands on this machine, if anything does. */
public sealed interface Sandbox permits NoSandbox, Enclosure {
    static Sandbox none() {
        return new NoSandbox("none: it is turned off");
    }

    /** The best sandbox in which a trial command really ran. It never throws. */
    static Sandbox detect(Map<String, String> environment, Path stateDirectory) {
        return detect(environment, stateDirectory, Folders::delete);
    }

    /** @param discard is given each folder that a trial has finished with, and must see that it is deleted */
    static Sandbox detect(Map<String, String> environment, Path stateDirectory, Consumer<Path> discard) {
        return SandboxTrial.best(Host.of(environment, stateDirectory), discard);
    }

    boolean active();

    /** Which sandbox this is, or why there is none and how to get one. */
    String description();

    /** What a user should know about this sandbox's shortcomings. */
    @Nullable
    String warning();
}
