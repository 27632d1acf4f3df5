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
import dev.troupe.support.io.Folders;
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
        RunFolder scratch = new RunFolder("dry-run", Files.createTempDirectory("troupe-dry-run-"));
        try (RunResources resources = RunResources.open(
                repository,
                scratch,
                environment.secrets(plan),
                environment.sandbox(),
                KnowledgeStore.of(repository, scratch.id()),
                ExternalTools.NONE)) {
            return ShardCounts.of(resources, point.base(), plan, policy, mayRunCommands);
        } finally {
            Folders.delete(scratch.path());
        }
    }
}
