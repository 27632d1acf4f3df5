package dev.troupe.app.cli;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.settings.Option;
import dev.troupe.support.text.UserError;
import java.io.IOException;

final class ForkCommand implements Command {
    private static final String AT = "--at";

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Start a new run from a point in another's journal.")
                .optionalRun()
                .option(AT, "SEQ", "The last event to keep, as troupe journal numbers it.")
                .option("--branch", "NAME", "The name of the new branch. Default: troupe/RUN.")
                .runSettings(Option.INCLUDE_DIRTY)
                .examples("fork k3f9 --at 120", "fork latest --at 120 --model anthropic/claude-opus-5-6");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        if (!invocation.has(AT)) {
            throw new UserError("fork needs --at SEQ, the last event to keep. List the events with: troupe journal");
        }
        long seq = invocation.option(AT).whole(1, Integer.MAX_VALUE);
        String branch = invocation.option("--branch").ifPresent(DocumentNode::text);
        return ForegroundRun.driveAndReport(invocation, invocation.starter().fork(invocation.run(), seq, branch));
    }
}
