package dev.troupe.coordinator.runtime;

import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.config.models.ModelCatalogue;
import dev.troupe.state.event.Event;
import dev.troupe.state.journal.EventLog;
import dev.troupe.state.run.RunState;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a run's coordinator has that its nodes draw on.
 *
 * @param first the state that this process found
 * @param model the agents' model, or null to leave that to each node
 * @param attended whether a person answers approvals at once
 * @param pauser pauses the run, with a reason
 */
public record CoordinatorServices(
        RunState first,
        RunResources resources,
        EventLog journal,
        ModelGate gate,
        JournalNoteFeed noteFeed,
        @Nullable String model,
        ModelCatalogue catalogue,
        boolean attended,
        @Nullable String sandboxReason,
        Recorder recorder,
        Consumer<String> pauser) {

    /** Has the run's machine journal an event. The future never completes if the run is ending. */
    public interface Recorder {
        CompletableFuture<Void> add(Event event);
    }
}
