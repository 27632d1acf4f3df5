package dev.troupe.cluster.coordinator;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.AgentEffects;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.runtime.Jobs;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.typed.Behavior;

/** A run's jobs with its tasks' agents on nodes. Merging and verify stay here, where the branch is. */
record ClusterJobs(Jobs local, Fleet fleet) implements Jobs {
    @Override
    public CompletableFuture<RunInput> start(Job job) {
        return local.start(job);
    }

    @Override
    public AgentEffects effectsOf(Job.RunAgent job) {
        return local.effectsOf(job);
    }

    @Override
    public Behavior<?> actorOf(Job.RunAgent job, AgentActor.Wiring wiring) {
        return Fleet.takes(job.agent()) ? fleet.standIn(job, wiring.supervisor()) : local.actorOf(job, wiring);
    }
}
