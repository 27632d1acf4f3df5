package dev.troupe.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.config.document.Documents;
import dev.troupe.coordinator.launch.RunDriver;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.plan.PlanWriter;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class RunCommand implements Command {
    static final String PLAN = "--plan";
    private static final String PLAN_ONLY = "--plan-only";
    private static final Pattern PLAN_TEXT = Pattern.compile("(?ms)(^tasks|\"tasks\"):\\s*+[-\\[{#].*\\bid\"?:");

    @Override
    public String name() {
        return "run";
    }

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Plan a goal, carry it out and verify it, on a branch of its own.")
                .argument(
                        "GOAL",
                        "0..1",
                        "What to achieve, in your own words. Or a file that says it, or - for standard input.")
                .option(PLAN, "FILE", "Run this plan, in YAML or JSON, with no planner. - is standard input.")
                .option(PLAN_ONLY, "FILE", "Write the plan to this file, and stop.")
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
        if (goal.isEmpty() && !invocation.has(PLAN)) {
            throw new UserError(
                    "run needs a goal or a plan, as in: troupe run \"Rename total to subtotal\", or: troupe run --plan plan.yaml");
        }
        if (!invocation.has(PLAN)
                && !goal.equals(typed)
                && PLAN_TEXT.matcher(goal).find()) {
            throw new UserError(
                    typed + " holds a plan, not a goal. To run it: troupe run --plan " + Invocation.quoted(typed));
        }
        RunEnvironment runEnvironment = invocation.runEnvironment();
        Path target = invocation.has(PLAN_ONLY) ? checkTarget(invocation) : null;
        Plan plan = invocation.has(PLAN) ? readPlan(invocation, runEnvironment, null, Set.of(), false) : null;
        RunDriver driver = invocation
                .launcher(runEnvironment)
                .run(goal.isEmpty() ? requireNonNull(plan).goal() : goal, plan, target != null);
        RunState last = ForegroundRun.drive(invocation, driver);
        if (target != null && last.status(false) == RunStatus.PLANNED) {
            return writePlan(invocation, runEnvironment, target, RunView.of(last, false, Map.of()));
        }
        return ForegroundRun.report(invocation, last);
    }

    /** @param goal for a plan that names none, or null to make one from the file's name */
    static Plan readPlan(
            Invocation invocation,
            RunEnvironment runEnvironment,
            @Nullable String goal,
            Set<String> done,
            boolean hasVerify)
            throws IOException {
        String name = invocation.option(PLAN).text();
        if (name.equals(TextArguments.STANDARD_INPUT)) {
            return runEnvironment.readPlan(
                    Documents.parse(TextArguments.input(invocation), "standard input"),
                    "Carry out the plan",
                    done,
                    hasVerify);
        }
        return runEnvironment.readPlan(
                Documents.read(invocation.path(name), name),
                requireNonNullElse(goal, "Carry out " + Path.of(name).getFileName()),
                done,
                hasVerify);
    }

    private static Path checkTarget(Invocation invocation) throws IOException {
        String name = invocation.option(PLAN_ONLY).text();
        if (name.equals(TextArguments.STANDARD_INPUT)) {
            throw new UserError(PLAN_ONLY + " writes a file for you to edit, so it takes no -. Name a file.");
        }
        Path file = invocation.path(name);
        if (Files.isDirectory(file) || (Files.exists(file) && Files.size(file) > 0)) {
            throw new UserError(name + " exists, and may hold your edits. Name another file, or delete it.");
        }
        if (!Files.isWritable(Files.exists(file) ? file : requireNonNull(file.getParent()))) {
            throw new UserError(
                    "cannot write " + name + ". Name a file in a folder that exists and that you may write to.");
        }
        return file;
    }

    private static int writePlan(Invocation invocation, RunEnvironment runEnvironment, Path target, RunView run)
            throws IOException {
        PlanningState.Authored proposed = requireNonNull(run.state().planning().proposed());
        Plan plan =
                RunPolicy.of(runEnvironment.settings(), List.of(proposed), true).writtenInto(proposed.plan());
        Files.writeString(target, PlanWriter.yaml(plan));
        String name = invocation.option(PLAN_ONLY).text();
        if (invocation.json()) {
            invocation.out().json(RunJson.of(run, true));
        } else {
            invocation.out().line("Wrote " + Text.count(plan.tasks().size(), "task") + " to " + name + ".");
        }
        invocation
                .err()
                .line("Read its commands, which will count as yours, and edit it as you like. Then: troupe run --plan "
                        + name + invocation.suffix());
        return ExitCode.OK;
    }
}
