package dev.troupe.app.cli;

import static java.util.Objects.requireNonNull;

import dev.troupe.app.service.RunStarter;
import dev.troupe.app.view.RunView;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.coordinator.launch.RunDriver;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

final class RunCommand implements Command {
    private static final Pattern PLAN_TEXT = Pattern.compile("(?ms)(^tasks|\"tasks\"):\\s*+[-\\[{#].*\\bid\"?:");

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Plan a goal, carry it out and verify it, on a branch of its own.")
                .argument(
                        "GOAL",
                        "0..1",
                        "What to achieve, in your own words. Or a file that says it, or - for standard input.")
                .option(
                        PlanOption.FLAG,
                        "FILE",
                        "Run this plan, in YAML or JSON, with no planner. - is standard input.")
                .option(PlanOption.SET, "NAME=VALUE", PlanOption.SET_HELP)
                .option(PlanOnlyOption.FLAG, "FILE", "Write the plan to this file, and stop.")
                .flag(DryRunOption.FLAG, "With --plan, count its shards and files, and start nothing.")
                .option("--branch", "NAME", "The name of the new branch. Default: troupe/RUN.")
                .option(FromOption.FLAG, "RUN", FromOption.HELP)
                .runSettings()
                .examples(
                        "run \"Replace OldLog with Log\" --verify \"npm test\"",
                        "run \"Move to JUnit 5\" --plan-only junit5.yaml",
                        "run --plan junit5.yaml --parallel 8");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        String typed = invocation.argument(0, "").strip();
        String goal = TextArguments.goal(invocation, typed);
        if (goal.isEmpty() && !invocation.has(PlanOption.FLAG)) {
            throw new UserError(
                    "run needs a goal or a plan, as in: troupe run \"Rename total to subtotal\", or: troupe run --plan plan.yaml");
        }
        if (!invocation.has(PlanOption.FLAG)
                && !goal.equals(typed)
                && PLAN_TEXT.matcher(goal).find()) {
            throw new UserError(
                    typed + " holds a plan, not a goal. To run it: troupe run --plan " + Invocation.quoted(typed));
        }
        DryRunOption.check(invocation);
        RunStarter starter = invocation.starter();
        RunEnvironment runEnvironment = starter.environment();
        Path target = invocation.has(PlanOnlyOption.FLAG) ? PlanOnlyOption.checkTarget(invocation) : null;
        PlanOption source = PlanOption.of(invocation);
        Plan plan = source == null ? null : source.read(runEnvironment, null, Set.of(), false, Map.of());
        if (invocation.has(DryRunOption.FLAG)) {
            return DryRunOption.print(invocation, runEnvironment, requireNonNull(plan));
        }
        RunDriver driver = FromOption.apply(invocation, starter.launcher(runEnvironment))
                .onBranch(invocation.option("--branch").ifPresent(DocumentNode::text))
                .run(goal.isEmpty() ? requireNonNull(plan).goal() : goal, plan, target != null);
        RunState last = ForegroundRun.drive(invocation, driver);
        if (target != null && last.status(false) == RunStatus.PLANNED) {
            return PlanOnlyOption.writePlan(invocation, runEnvironment, target, RunView.of(last, false, Map.of()));
        }
        return ForegroundRun.report(invocation, last);
    }
}
