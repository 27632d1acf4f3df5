package dev.troupe.app.cli;

import dev.troupe.state.journal.RunFolder;
import java.io.IOException;

final class TellCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Give an agent a message, which it reads with its next turn.")
                .requiredRun()
                .argument("AGENT", "1", "planner, a task's id, a shard or a delegate.")
                .argument("TEXT", "1", "What to tell it.")
                .examples("tell latest api \"Keep the old method as a deprecated alias.\"");
    }

    @Override
    public int run(Invocation invocation) throws IOException {
        RunFolder run = invocation.run();
        String agent = invocation.argument(1, "");
        invocation.service().tell(run, agent, TextArguments.text(invocation, invocation.argument(2, "")));
        return SteeringReply.print(invocation, run, agent + " will read that with its next turn.", true);
    }
}
