package dev.troupe.coordinator.runtime;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.AgentEffects;
import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.journal.EventLog;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;

/** Runs each agent in an actor of this process. */
public record LocalWorker(EventLog journal, JournalNoteFeed noteFeed, Function<Job.RunAgent, AgentEffects> effects)
        implements Worker {
    @Override
    public Behavior<?> behavior(Job.RunAgent job, ActorRef<AgentActor.Report> supervisor) {
        return AgentActor.create(
                new AgentActor.Wiring(job.agent(), journal, job.rules(), noteFeed, effects.apply(job)), supervisor);
    }
}
