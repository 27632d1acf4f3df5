package dev.troupe.app.cli;

import dev.troupe.app.view.ShardCountsView;
import dev.troupe.coordinator.launch.DryRun;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.runtime.ShardCounts;
import dev.troupe.state.model.Plan;
import dev.troupe.support.text.UserError;
import java.io.IOException;

/** Prints what {@code run --plan FILE --dry-run} has counted. */
final class DryRunOption {
    static final String FLAG = "--dry-run";

    private DryRunOption() {}

    static void check(Invocation invocation) {
        if (invocation.has(FLAG) && (!invocation.has(PlanOption.FLAG) || invocation.has(PlanOnlyOption.FLAG))) {
            throw new UserError(FLAG + " counts the shards of a written plan, so it needs --plan FILE, and no "
                    + PlanOnlyOption.FLAG + ". To get a plan for a goal: troupe run GOAL --plan-only plan.yaml");
        }
    }

    static int print(Invocation invocation, RunEnvironment environment, Plan plan)
            throws IOException, InterruptedException {
        ShardCounts counts = DryRun.count(environment, plan, invocation.err()::line);
        invocation.print(
                ShardCountsView.json(counts),
                "No run was started. These counts are taken on the base.\n" + ShardCountsView.text(counts));
        return ExitCode.OK;
    }
}
