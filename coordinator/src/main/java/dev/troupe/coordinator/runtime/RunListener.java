package dev.troupe.coordinator.runtime;

import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.run.RunState;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Whoever watches a run from the process that drives it. */
public interface RunListener {
    /** Hears each entry in order, with the state after it, on a thread of its own. */
    void heard(RunState state, JournalEntry entry);

    /** Whether it wants this agent's replies as they come. */
    default boolean streams(String agent) {
        return false;
    }

    /** A piece of such a reply, in order with the entries. */
    default void streamed(String text) {}

    default void verifying(VerifyFinished.Purpose purpose) {}

    /** Something that the run goes without. It comes before any entry. */
    default void warned(String warning) {}

    /**
     * Asks the person at the terminal, and waits for an answer or an edited plan. It is called only for an attended
     * run.
     *
     * @param counts the shards and files of the plan, if that is what is to be approved
     */
    RunInput answer(Job.Ask ask, @Nullable ShardCounts counts) throws IOException, InterruptedException;
}
