package dev.troupe.app.cli;

import dev.troupe.config.settings.Option;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.text.UserError;
import java.io.IOException;

final class ChatCommand implements Command {
    private static final String RESUME = "--resume";

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Talk with one agent. Its edits land on a branch after each turn.")
                .argument("RUN", "0..1", "With --resume, the chat to continue. Default: the latest.")
                .flag(RESUME, "Continue an earlier chat.")
                .option(FromOption.FLAG, "RUN", FromOption.HELP)
                .runSettings(
                        Option.REPAIRS,
                        Option.REPLANS,
                        Option.REVIEW,
                        Option.PLANNER_MODEL,
                        Option.STRONGER_MODEL,
                        Option.SAMPLE,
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
                    invocation,
                    FromOption.apply(invocation, invocation.starter().launcher())
                            .chat());
        }
        if (invocation.has(FromOption.FLAG)) {
            throw new UserError("--from starts a new chat, so it cannot go with --resume. Leave one of them out.");
        }
        RunFolder chat = invocation.service().findChat(invocation.runName());
        return ForegroundRun.finish(invocation, invocation.starter().resume(chat, false, null));
    }
}
