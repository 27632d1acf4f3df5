package dev.troupe.app;

import dev.troupe.coordinator.runtime.Remote;
import dev.troupe.state.RunFolder;
import java.io.IOException;

final class TellCommand implements Command {
    @Override
    public String name() {
        return "tell";
    }

    @Override
    public Syntax syntax() {
        return new Syntax(this, "Give an agent a message, which it reads with its next turn.")
                .requiredRun()
                .argument("AGENT", "1", "planner, a task's id, a shard or a delegate.")
                .argument("TEXT", "1", "What to tell it.")
                .examples("tell latest api \"Keep the old method as a deprecated alias.\"");
    }

    @Override
    public int run(Invocation call) throws IOException {
        RunFolder run = call.run();
        String agent = call.argument(1, "");
        new Remote(run).tell(agent, TextArguments.text(call, call.argument(2, "")), call.repository());
        return AnswerCommand.steered(call, run, agent + " will read that with its next turn.", true);
    }
}
