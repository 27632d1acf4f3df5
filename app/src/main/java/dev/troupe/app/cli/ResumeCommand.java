package dev.troupe.app.cli;

import dev.troupe.config.settings.Option;
import java.io.IOException;

final class ResumeCommand implements Command {
    private static final String RETRY = "--retry";

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Continue a run that stopped, with its own options unless you give new ones.")
                .optionalRun()
                .flag(RETRY, "Start its unfinished tasks again.")
                .option(PlanOption.FLAG, "FILE", "Replace its unfinished tasks with this plan. Done ones stay.")
                .option(PlanOption.SET, "NAME=VALUE", PlanOption.SET_HELP)
                .option(OntoOption.FLAG, "REF", "Replay its branch on this commit, and work on the files that are new.")
                .runSettings(Option.INCLUDE_DIRTY)
                .examples(
                        "resume",
                        "resume --max-cost 80",
                        "resume --onto main",
                        "resume k3f9 --retry --agent-steps 100",
                        "resume k3f9 --plan the-rest.yaml");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        if (invocation.has(OntoOption.FLAG)) {
            return ForegroundRun.finish(invocation, OntoOption.prepare(invocation, invocation.has(RETRY)));
        }
        PlanOption plan = PlanOption.of(invocation);
        return ForegroundRun.finish(
                invocation, invocation.starter().resume(invocation.run(), invocation.has(RETRY), plan));
    }
}
