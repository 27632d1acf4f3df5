package dev.troupe.app;

import dev.troupe.config.Option;
import dev.troupe.config.UserError;
import dev.troupe.state.RunEvent.RunStarted;
import dev.troupe.state.RunFolder;
import dev.troupe.state.Runs;
import dev.troupe.state.run.RunState;
import java.io.IOException;
import java.util.stream.Stream;

final class ChatCommand implements Command {
    private static final String RESUME = "--resume";

    @Override
    public String name() {
        return "chat";
    }

    @Override
    public Syntax syntax() {
        return new Syntax(this, "Talk with one agent. Its edits land on a branch after each turn.")
                .argument("RUN", "0..1", "With --resume, the chat to continue. Default: the latest.")
                .flag(RESUME, "Continue an earlier chat.")
                .runSettings(
                        Option.REPAIRS,
                        Option.REPLANS,
                        Option.PLANNER_MODEL,
                        Option.CLUSTER,
                        Option.LISTEN,
                        Option.JOIN)
                .examples("chat", "chat --resume", "chat < questions.txt");
    }

    @Override
    public int run(Invocation call) throws IOException, InterruptedException {
        if (!call.has(RESUME)) {
            if (!call.arguments().isEmpty()) {
                throw new UserError(
                        "chat reads your turns from its input, a line each. To continue a chat: troupe chat --resume RUN");
            }
            return Driving.driveAndReport(call, call.launcher(call.site()).chat());
        }
        boolean latest = call.argument(0, Runs.LATEST).equals(Runs.LATEST);
        Stream<RunFolder> candidates = latest ? call.runs().list().stream() : Stream.of(call.run());
        return ResumeCommand.resume(
                call,
                candidates
                        .filter(run -> RunState.read(run).start().mode() == RunStarted.Mode.CHAT)
                        .findFirst()
                        .orElseThrow(() -> new UserError((latest
                                        ? "this repository has no chat yet"
                                        : call.run().id() + " is not a chat")
                                + ". Start one with: troupe chat")));
    }
}
