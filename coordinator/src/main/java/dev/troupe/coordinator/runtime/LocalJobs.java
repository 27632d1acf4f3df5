package dev.troupe.coordinator.runtime;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.runtime.RunResources;
import dev.troupe.coordinator.landing.BranchRewriter;
import dev.troupe.coordinator.landing.Integrator;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.coordinator.verify.Rechecker;
import dev.troupe.coordinator.verify.Verifier;
import dev.troupe.state.event.EventDraft;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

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
                        ? listener.answer(ask, countsOf(ask))
                        : new RunInput.Facts(carryOut(job)));
    }

    /** The plan is not approved yet, so none of its commands is run to count its files. */
    private @Nullable ShardCounts countsOf(Job.Ask ask) throws IOException, InterruptedException {
        if (ask.plan() == null) {
            return null;
        }
        RunPolicy policy = requireNonNull(ask.runPolicy());
        return ShardCounts.of(resources, ask.state().integration().tip(), ask.plan(), policy, false);
    }

    private List<EventDraft> carryOut(Job job) throws IOException, InterruptedException {
        if (job instanceof Job.Stage stage) {
            return ConflictDetails.addTo(integrator.stage(stage), stage, resources);
        } else if (job instanceof Job.Publish publish) {
            return integrator.publish(publish);
        } else if (job instanceof Job.MoveBranch move) {
            return new BranchRewriter(resources.repository(), resources.run().id(), text -> text).move(move);
        } else if (job instanceof Job.Bounce bounce) {
            return integrator.bounce(bounce);
        } else if (job instanceof Job.ListShards shards) {
            return new Sharder(resources, shards).list();
        } else if (job instanceof Job.TryPlan trial) {
            if (trial.commands() != null) {
                listener.verifying(trial.commands().purpose());
            }
            return new PlanTrial(resources, trial).run();
        } else if (job instanceof Job.Recheck recheck) {
            return new Rechecker(resources, recheck).run();
        } else if (job instanceof Job.Verify verify) {
            listener.verifying(verify.purpose());

            return List.of(new EventDraft(null, Verifier.verify(resources, verify)));
        }
        return List.of(
                new EventDraft(null, CitationCheck.check(resources.repository(), resources.secrets(), (Job.Cite) job)));
    }
}
