package dev.troupe.coordinator.runtime;

import dev.troupe.agent.runtime.RunResources;
import dev.troupe.coordinator.landing.Integrator;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.verify.Verifier;
import dev.troupe.state.event.EventDraft;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A run's jobs on this machine, each on a thread that may block. */
public final class LocalJobs implements Jobs {
    private final RunResources resources;
    private final Integrator integrator;
    private final RunListener listener;

    public LocalJobs(RunResources resources, RunListener listener) {
        this.resources = resources;
        this.integrator = new Integrator(resources.repository(), resources.run().id());
        this.listener = listener;
    }

    @Override
    public CompletableFuture<RunInput> start(Job job) {
        return resources
                .workers()
                .slowly(() -> job instanceof Job.Ask ask
                        ? new RunInput.Answer(ask.request().id(), listener.approves(ask))
                        : new RunInput.Facts(carryOut(job)));
    }

    private List<EventDraft> carryOut(Job job) throws IOException, InterruptedException {
        if (job instanceof Job.Stage stage) {
            return ConflictDetails.addTo(integrator.stage(stage), stage, resources);
        } else if (job instanceof Job.Publish publish) {
            return integrator.publish(publish);
        } else if (job instanceof Job.Bounce bounce) {
            return integrator.bounce(bounce);
        } else if (job instanceof Job.ListShards shards) {
            return new Sharder(resources, shards).list();
        } else if (job instanceof Job.TryPlan trial) {
            if (trial.commands() != null) {
                listener.verifying(trial.commands().purpose());
            }
            return new PlanTrial(resources, trial).run();
        } else if (job instanceof Job.Verify verify) {
            listener.verifying(verify.purpose());

            return List.of(new EventDraft(null, Verifier.verify(resources, verify)));
        }
        return List.of(new EventDraft(null, CitationCheck.check(resources.repository(), resources.secrets(), (Job.Cite) job)));
    }
}
