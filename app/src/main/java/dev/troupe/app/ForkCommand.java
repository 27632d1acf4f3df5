package dev.troupe.app;

import dev.troupe.config.Option;
import dev.troupe.config.UserError;
import dev.troupe.state.RunFolder;
import dev.troupe.state.run.RunState;
import java.io.IOException;

final class ForkCommand implements Command {
    private static final String AT = "--at";

    @Override
    public String name() {
        return "fork";
    }

    @Override
    public Syntax syntax() {
        return new Syntax(this, "Start a new run from a point in another's journal.")
                .optionalRun()
                .option(AT, "SEQ", "The last event to keep, as troupe journal numbers it.")
                .runSettings(Option.INCLUDE_DIRTY)
                .examples("fork k3f9 --at 120", "fork latest --at 120 --model anthropic/claude-opus-5-6");
    }

    @Override
    public int run(Invocation call) throws IOException, InterruptedException {
        if (!call.has(AT)) {
            throw new UserError("fork needs --at SEQ, the last event to keep. List the events with: troupe journal");
        }
        long seq = call.option(AT).whole(1, Integer.MAX_VALUE);
        RunFolder source = call.run();
        return Driving.driveAndReport(
                call, call.launcher(call.siteOf(RunState.read(source))).fork(source, seq));
    }
}
