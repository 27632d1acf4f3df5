package dev.troupe.app.cli;

import static java.util.Objects.requireNonNull;

import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.config.settings.Setup;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.plan.PlanWriter;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.PlanningState;
import dev.troupe.support.io.Records;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes the planner's plan to the file that {@code --plan-only} names. */
final class PlanOnlyOption {
    static final String FLAG = "--plan-only";

    private PlanOnlyOption() {}

    /** Checks the file before any model is paid for, and returns its path. */
    static Path checkTarget(Invocation invocation) throws IOException {
        String name = invocation.option(FLAG).text();
        if (name.equals(TextArguments.STANDARD_INPUT)) {
            throw new UserError(FLAG + " writes a file for you to edit, so it takes no -. Name a file.");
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

    static int writePlan(Invocation invocation, RunEnvironment runEnvironment, Path target, RunView run)
            throws IOException {
        PlanningState.Authored proposed = requireNonNull(run.state().planning().proposed());
        RunPolicy policy = RunPolicy.of(runEnvironment.settings(), List.of(proposed), true);
        Plan plan = policy.writtenInto(proposed.forEditing());
        Setup setup = plan.setup();
        // A setup from a config keeps the network that it had, whatever the plan has.
        if (setup != null
                && policy.provision().network() != proposed.network()
                && !policy.provision().networkForTasks()) {
            plan = Records.with(
                    plan,
                    "setup",
                    new Setup(setup.run(), setup.when(), policy.provision().network()));
        }
        Files.writeString(target, PlanWriter.yaml(plan));
        String name = invocation.option(FLAG).text();
        invocation.print(
                RunJson.of(run, true), "Wrote " + Text.count(plan.tasks().size(), "task") + " to " + name + ".");
        invocation
                .err()
                .line("Read its commands, which will count as yours, and edit it as you like. Then: troupe run --plan "
                        + name + invocation.repositoryFlag());
        return ExitCode.OK;
    }
}
