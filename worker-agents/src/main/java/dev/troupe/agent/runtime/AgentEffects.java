package dev.troupe.agent.runtime;

import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.state.event.AgentEvent;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Carries out what an agent's machine asks for. No method blocks. */
public interface AgentEffects {
    /** Completes with what happened. Cancelling stops the work. A failure crashes the agent's actor. */
    CompletableFuture<List<AgentEvent>> perform(AgentState state, AgentEffect effect);

    /**
     * The agent's actor is about to stop.
     *
     * @param state where it rests, or null if it crashed or was stopped
     */
    void leave(@Nullable AgentState state);
}
