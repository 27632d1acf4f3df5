package dev.troupe.app.cli;

import dev.troupe.config.settings.Option;
import dev.troupe.state.journal.RunFolder;
import java.io.IOException;

final class RedoCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Take a task or a shard off the branch, and run it again from the tip.")
                .requiredRun()
                .argument("TASK", "1", "A task's id, or a shard's.")
                .argument("TEXT", "0..1", "What to do differently. An agent then takes the task.")
                .runSettings(Option.INCLUDE_DIRTY)
                .examples("redo latest calls.17", "redo k3f9 calls.17 \"Keep the log level as it was.\"");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        String advice =
                invocation.arguments().size() > 2 ? TextArguments.text(invocation, invocation.argument(2, "")) : null;
        RunFolder run = invocation.service().findWithBranch(invocation.runName());
        return ForegroundRun.finish(
                invocation, invocation.starter().reworker().redo(run, invocation.argument(1, ""), advice));
    }
}
