package dev.troupe.app;

import dev.troupe.config.Option;
import dev.troupe.coordinator.plan.Terms;
import dev.troupe.coordinator.runtime.Launcher;
import dev.troupe.coordinator.runtime.Past;
import dev.troupe.coordinator.runtime.Site;
import dev.troupe.state.Plan;
import dev.troupe.state.RunEvent.RunStarted;
import dev.troupe.state.RunFolder;
import dev.troupe.state.run.RunState;
import java.io.IOException;

final class ResumeCommand implements Command {
    private static final String RETRY = "--retry";

    @Override
    public String name() {
        return "resume";
    }

    @Override
    public Syntax syntax() {
        return new Syntax(this, "Continue a run that stopped, with its own options unless you give new ones.")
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
        Past past = Past.read(folder);
        RunState state = past.state();
        Site site = call.siteOf(state);
        Launcher launcher = call.launcher(site);
        boolean hasVerify = !Terms.of(site.settings(), state.planning().accepted(), true)
                .verify()
                .isEmpty();
        Plan plan = call.has(RunCommand.PLAN)
                ? RunCommand.readPlan(
                        call, site, state.start().goal(), state.tasks().done(), hasVerify)
                : null;
        if (plan == null
                && !call.has(RETRY)
                && state.start().mode() != RunStarted.Mode.CHAT
                && launcher.isFinished(state)) {
            return Driving.report(call, state);
        }
        return Driving.driveAndReport(call, launcher.resume(folder, past, call.has(RETRY), plan));
    }
}
