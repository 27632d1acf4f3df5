package dev.troupe.app.cli;

import dev.troupe.agent.model.http.HttpModelClient;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.model.Assignment;
import dev.troupe.workspace.git.JGitRevision;
import java.util.List;
import java.util.Set;

/**
 * Sets up the libraries that a run needs on a second core, while the first reads the command line and the repository.
 * Each step is one that the run would otherwise take itself, so nothing depends on how far this gets.
 */
public final class Preload implements AutoCloseable {
    private static final Set<String> COMMANDS = Set.of("run", "investigate", "chat", "resume", "redo", "drop", "fork");

    private final Thread thread = new Thread(this::load, "troupe-preload");
    private volatile boolean closed;

    private Preload() {}

    public static Preload forCommand(List<String> arguments) {
        Preload preload = new Preload();
        if (!arguments.isEmpty() && COMMANDS.contains(arguments.get(0))) {
            preload.thread.start();
        }
        return preload;
    }

    private void load() {
        try {
            for (Runnable step : steps()) {
                if (!closed) {
                    step.run();
                }
            }
        } catch (RuntimeException | LinkageError e) {
            // The run meets the same failure when it needs that library, and explains it.
        }
    }

    /** The steps are in the order in which a run needs their libraries. */
    private static List<Runnable> steps() {
        return List.of(
                Settings::defaults,
                JGitRevision::preload,
                Journal::preload,
                () -> Toolbox.of(Assignment.Duty.EDIT),
                HttpModelClient::preload);
    }

    /** Waits for the step under way: a process that exits while it loads a native library can crash. */
    @Override
    public void close() {
        closed = true;
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
