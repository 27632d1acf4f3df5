package dev.troupe.app.cli;

import dev.troupe.config.settings.Option;
import dev.troupe.state.journal.RunFolder;
import java.io.IOException;

final class DropCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Take a task or a shard off the branch, and verify what is left.")
                .requiredRun()
                .argument("TASK", "1", "A task's id, or a shard's.")
                .runSettings(Option.INCLUDE_DIRTY)
                .examples("drop latest calls.17");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        RunFolder run = invocation.service().findWithBranch(invocation.runName());
        return ForegroundRun.finish(invocation, invocation.starter().reworker().drop(run, invocation.argument(1, "")));
    }
}
