package dev.troupe.agent.runtime;

import dev.troupe.state.event.RunEvent;
import dev.troupe.state.journal.CommandLogs;
import dev.troupe.state.journal.RunFolder;
import java.util.function.Consumer;

/** Hears what commands do while they run. Its methods are called from many threads, and must return quickly. */
public interface CommandObserver {
    CommandObserver NONE = new CommandObserver() {
        @Override
        public void printed(String log, String text) {}

        @Override
        public void record(RunEvent event) {}
    };

    /** Returns an observer that writes the logs of a run on this machine. */
    static CommandObserver of(RunFolder run, Consumer<RunEvent> journal) {
        CommandLogs logs = new CommandLogs(run.logs());
        return new CommandObserver() {
            @Override
            public void printed(String log, String text) {
                logs.append(log, text);
            }

            @Override
            public void record(RunEvent event) {
                journal.accept(event);
            }
        };
    }

    /**
     * @param log an agent's id, or {@link CommandLogs#RUN}
     * @param text redacted output
     */
    void printed(String log, String text);

    /** Journals that setup has started or finished. */
    void record(RunEvent event);
}
