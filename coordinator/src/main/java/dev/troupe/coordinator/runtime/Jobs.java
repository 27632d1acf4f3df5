package dev.troupe.coordinator.runtime;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.AgentEffects;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.typed.Behavior;

/** Carries out what the run's machine wants. No method blocks. */
public interface Jobs {
    /** For every job but an agent. Cancelling the future stops the work. */
    CompletableFuture<RunInput> start(Job job);

    AgentEffects effectsOf(Job.RunAgent job);

    /** The child that the coordinator spawns for an agent. It stops when the agent rests, and writes nothing after. */
    default Behavior<?> actorOf(Job.RunAgent job, AgentActor.Wiring wiring) {
        return AgentActor.create(wiring);
    }
}
