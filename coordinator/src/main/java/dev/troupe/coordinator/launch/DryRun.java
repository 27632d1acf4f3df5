package dev.troupe.coordinator.launch;

import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.KnowledgeStore;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.coordinator.runtime.ShardCounts;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Records;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.Consumer;

/** Checks and counts a plan on the commit that a run would start from. It needs no model. */
public final class DryRun {
    private DryRun() {}

    /** @param notice hears what the user should know */
    public static ShardCounts count(RunEnvironment environment, Plan plan, Consumer<String> notice)
            throws IOException, InterruptedException {
        Repository repository = environment.repository();
        Settings settings = environment.settings();
        RunPolicy policy =
                RunPolicy.of(settings, List.of(new PlanningState.Authored(plan, RunEvent.Author.USER)), true);
        String head = repository.head();
        StartingPoint point = StartingPoint.of(
                repository,
                head,
                settings.flag(Option.INCLUDE_DIRTY),
                policy.provision().copy(),
                notice);
        Preflight preflight = new Preflight(environment, RunEvent.RunStarted.Mode.RUN);
        preflight.checkPolicy(policy, true);
        preflight.checkPlan(plan, point.base());
        // Nobody is asked for approval here, so each.from and each.order run only if their setup needs none.
        boolean mayRunCommands = settings.approve() == ApprovalMode.AUTO
                || (policy.unvouched().copies().isEmpty()
                        && (policy.isSetupVouched() || environment.sandbox().active()));
        return countOn(environment, point.base(), plan, policy, mayRunCommands);
    }

    /** Returns the policy that is in force for a run's newest plan, whether that has been accepted yet or not. */
    public static RunPolicy policyOf(RunEnvironment environment, RunState run) {
        PlanningState planning = run.planning();
        return RunPolicy.of(
                environment.settings(),
                planning.proposed() == null
                        ? planning.accepted()
                        : planning.accepted().plus(planning.proposed()),
                run.start().mode() != RunEvent.RunStarted.Mode.INVESTIGATE);
    }

    /** Counts the tasks of a run's newest plan that have no shards yet, on its tip. No command of the plan runs. */
    public static ShardCounts countRest(RunEnvironment environment, RunState run)
            throws IOException, InterruptedException {
        PlanningState.Authored newest = run.planning().newest();
        List<Plan.Task> rest = (newest == null
                        ? List.<Plan.Task>of()
                        : newest.plan().tasks())
                .stream()
                        .filter(task -> task.each() != null)
                        .filter(task -> run.planning().proposed() != null
                                || run.tasks().shardsOf(task.id()).isEmpty())
                        .toList();
        if (newest == null || rest.isEmpty()) {
            return new ShardCounts(List.of(), List.of());
        }
        Plan plan = Records.with(newest.plan(), "tasks", rest);
        return countOn(environment, run.integration().tip(), plan, policyOf(environment, run), false);
    }

    private static ShardCounts countOn(
            RunEnvironment environment, String commit, Plan plan, RunPolicy policy, boolean mayRunCommands)
            throws IOException, InterruptedException {
        Repository repository = environment.repository();
        RunFolder scratch = new RunFolder("dry-run", Files.createTempDirectory("troupe-dry-run-"));
        try (RunResources resources = RunResources.open(
                repository,
                scratch,
                environment.secrets(plan),
                environment.sandbox(),
                KnowledgeStore.of(repository, scratch.id()),
                ExternalTools.NONE)) {
            return ShardCounts.of(resources, commit, plan, policy, mayRunCommands);
        } finally {
            Folders.delete(scratch.path());
        }
    }
}
