package dev.troupe.agent.runtime;

import dev.troupe.state.event.RunEvent;
import dev.troupe.state.journal.CommandLogs;

/** Hears what commands do while they run. Its methods are called from many threads, and must return quickly. */
public interface CommandObserver {
    /**
     * @param log an agent's id, or {@link CommandLogs#RUN}
     * @param text redacted output
     */
    void printed(String log, String text);

    /** Journals that setup has started or finished. */
    void record(RunEvent event);
}
