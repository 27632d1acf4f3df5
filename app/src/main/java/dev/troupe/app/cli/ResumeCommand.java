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

public final class ResumeCommand implements Command {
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
    public int run(Invocation call) throws IOException, InterruptedException {
        return resume(call, call.run());
    }

    static int resume(Invocation call, RunFolder folder) throws IOException, InterruptedException {
        if (folder.isLive()) {
            throw Launcher.stillRunning(folder);
        }
        RecoveredRun recovered = RecoveredRun.read(folder);
        RunState state = recovered.state();
        RunEnvironment runEnvironment = call.environmentOf(state);
        Launcher launcher = call.launcher(runEnvironment);
        boolean hasVerify = !RunPolicy.of(
                        runEnvironment.settings(), state.planning().accepted(), true)
                .verify()
                .isEmpty();
        Plan plan = call.has(RunCommand.PLAN)
                ? RunCommand.readPlan(
                        call,
                        runEnvironment,
                        state.start().goal(),
                        state.tasks().done(),
                        hasVerify)
                : null;
        if (plan == null
                && !call.has(RETRY)
                && state.start().mode() != RunStarted.Mode.CHAT
                && launcher.isFinished(state)) {
            return ForegroundRun.report(call, state);
        }
        return ForegroundRun.driveAndReport(call, launcher.resume(folder, recovered, call.has(RETRY), plan));
    }
}
