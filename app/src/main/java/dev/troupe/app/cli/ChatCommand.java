package dev.troupe.app.cli;

import dev.troupe.config.settings.Option;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.util.stream.Stream;

final class ChatCommand implements Command {
    private static final String RESUME = "--resume";

    @Override
    public String name() {
        return "chat";
    }

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Talk with one agent. Its edits land on a branch after each turn.")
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
    public int run(Invocation invocation) throws IOException, InterruptedException {
        if (!invocation.has(RESUME)) {
            if (!invocation.arguments().isEmpty()) {
                throw new UserError(
                        "chat reads your turns from its input, a line each. To continue a chat: troupe chat --resume RUN");
            }
            return ForegroundRun.driveAndReport(
                    invocation, invocation.launcher(invocation.runEnvironment()).chat());
        }
        boolean latest = invocation.argument(0, RunFolders.LATEST).equals(RunFolders.LATEST);
        Stream<RunFolder> candidates = latest ? invocation.runs().list().stream() : Stream.of(invocation.run());
        return ResumeCommand.resume(
                invocation,
                candidates
                        .filter(run -> RunState.read(run).start().mode() == RunStarted.Mode.CHAT)
                        .findFirst()
                        .orElseThrow(() -> new UserError((latest
                                        ? "this repository has no chat yet"
                                        : invocation.run().id() + " is not a chat")
                                + ". Start one with: troupe chat")));
    }
}
