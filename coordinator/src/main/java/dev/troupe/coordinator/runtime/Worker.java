package dev.troupe.coordinator.runtime;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.coordinator.machine.Job;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;

/** Runs agents for the coordinator, in this process or on the nodes of a cluster. */
public interface Worker {
    /**
     * Returns the child actor that the coordinator spawns for an agent. The child stops when the agent rests or has
     * crashed too often, and once it has stopped, the agent writes nothing more to the journal.
     *
     * @param supervisor hears of each crash, and of the rest
     */
    Behavior<?> behavior(Job.RunAgent job, ActorRef<AgentActor.Report> supervisor);
}
