package dev.troupe.app.cli;

import dev.troupe.config.settings.Option;
import dev.troupe.coordinator.launch.Launcher;
import dev.troupe.coordinator.launch.RecoveredRun;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.RunState;
import java.io.IOException;

final class ResumeCommand implements Command {
    private static final String RETRY = "--retry";

    @Override
    public String name() {
        return "resume";
    }

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Continue a run that stopped, with its own options unless you give new ones.")
                .optionalRun()
                .flag(RETRY, "Start its unfinished tasks again.")
                .option(RunCommand.PLAN, "FILE", "Replace its unfinished tasks with this plan. Done ones stay.")
                .runSettings(Option.INCLUDE_DIRTY)
                .examples(
                        "resume",
                        "resume --max-cost 80",
                        "resume k3f9 --retry --agent-steps 100",
                        "resume k3f9 --plan the-rest.yaml");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        return resume(invocation, invocation.run());
    }

    static int resume(Invocation invocation, RunFolder folder) throws IOException, InterruptedException {
        if (folder.isLive()) {
            throw Launcher.stillRunning(folder);
        }
        RecoveredRun recovered = RecoveredRun.read(folder);
        RunState state = recovered.state();
        RunEnvironment runEnvironment = invocation.environmentOf(state);
        Launcher launcher = invocation.launcher(runEnvironment);
        boolean hasVerify = !RunPolicy.of(
                        runEnvironment.settings(), state.planning().accepted(), true)
                .verify()
                .isEmpty();
        Plan plan = invocation.has(RunCommand.PLAN)
                ? RunCommand.readPlan(
                        invocation,
                        runEnvironment,
                        state.start().goal(),
                        state.tasks().done(),
                        hasVerify)
                : null;
        if (plan == null
                && !invocation.has(RETRY)
                && state.start().mode() != RunStarted.Mode.CHAT
                && launcher.isFinished(state)) {
            return ForegroundRun.report(invocation, state);
        }
        return ForegroundRun.driveAndReport(
                invocation, launcher.resume(folder, recovered, invocation.has(RETRY), plan));
    }
}
