package dev.troupe.coordinator.runtime;

import dev.troupe.agent.runtime.AgentEffects;
import dev.troupe.agent.runtime.LocalAgents;
import dev.troupe.agent.runtime.Workshop;
import dev.troupe.coordinator.machine.Input;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.verify.Verifier;
import dev.troupe.state.Draft;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A run's jobs on this machine, each on a thread that may block. */
final class LocalJobs implements Jobs {
    private final Workshop workshop;
    private final LocalAgents agents;
    private final Integrator integrator;
    private final Audience audience;

    LocalJobs(Workshop workshop, LocalAgents agents, Audience audience) {
        this.workshop = workshop;
        this.agents = agents;
        this.integrator = new Integrator(workshop.repository(), workshop.run().id());
        this.audience = audience;
    }

    @Override
    public CompletableFuture<Input> start(Job job) {
        return workshop.workers()
                .slowly(() -> job instanceof Job.Ask ask
                        ? new Input.Answer(ask.request().id(), audience.approves(ask))
                        : new Input.Facts(carryOut(job)));
    }

    private List<Draft> carryOut(Job job) throws IOException, InterruptedException {
        if (job instanceof Job.Stage stage) {
            return integrator.stage(stage);
        } else if (job instanceof Job.Publish publish) {
            return integrator.publish(publish);
        } else if (job instanceof Job.Bounce bounce) {
            return integrator.bounce(bounce);
        } else if (job instanceof Job.ListShards shards) {
            return Sharder.list(workshop.repository(), shards);
        } else if (job instanceof Job.TryPlan trial) {
            if (trial.commands() != null) {
                audience.verifying(trial.commands().purpose());
            }
            return new PlanTrial(workshop, trial).run();
        } else if (job instanceof Job.Verify verify) {
            audience.verifying(verify.purpose());

            return List.of(new Draft(null, Verifier.verify(workshop, verify)));
        }
        return List.of(new Draft(null, Citations.check(workshop.repository(), (Job.Cite) job)));
    }

    @Override
    public AgentEffects effectsOf(Job.RunAgent job) {
        return agents.of(job.agent(), job.provision());
    }
}
