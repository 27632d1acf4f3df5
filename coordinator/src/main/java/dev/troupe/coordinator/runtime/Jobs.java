package dev.troupe.coordinator.runtime;

import dev.troupe.agent.runtime.AgentEffects;
import dev.troupe.coordinator.machine.Input;
import dev.troupe.coordinator.machine.Job;
import java.util.concurrent.CompletableFuture;

/** Carries out what the run's machine wants. No method blocks. */
public interface Jobs {
    /** For every job but an agent. Cancelling the future stops the work. */
    CompletableFuture<Input> start(Job job);

    AgentEffects effectsOf(Job.RunAgent job);
}
