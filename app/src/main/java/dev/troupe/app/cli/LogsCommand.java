package dev.troupe.app.cli;

import dev.troupe.app.service.RunLogs;
import dev.troupe.app.terminal.Printer;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

final class LogsCommand implements Command {
    private static final String FOLLOW = "--follow";

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Print the whole output of a task's commands, or of setup and verify.")
                .optionalRun()
                .argument("TASK", "0..1", "A task or one of its shards. Default: setup and verify.")
                .flag(FOLLOW, "Keep printing until the run stops.")
                .examples("logs --follow", "logs latest rewrite", "logs k3f9 port.12 --json");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        String task = invocation.arguments().size() > 1 ? invocation.argument(1, "") : null;
        RunFolder run;
        try {
            run = invocation.run();
        } catch (UserError noSuchRun) {
            if (invocation.arguments().size() != 1) {
                throw noSuchRun;
            }
            // A lone word that names no run is a task of the latest.
            task = invocation.runName();
            run = invocation.service().find(RunFolders.LATEST);
        }
        PiecePrinter printer = new PiecePrinter(invocation.out(), invocation.json(), task);
        invocation
                .service()
                .logs(run, task)
                .follow(
                        printer::print,
                        () -> invocation.has(FOLLOW) && !invocation.out().isClosed());
        if (!printer.printed) {
            invocation
                    .err()
                    .line(
                            task == null
                                    ? "No output of setup or verify is stored. For a task's, use: troupe logs "
                                            + run.id() + " TASK"
                                    : "No output of " + task + " is stored.");
        }
        return ExitCode.OK;
    }

    /** Puts a heading wherever the output passes from one shard to another. */
    private static final class PiecePrinter {
        private final Printer out;
        private final boolean json;
        private @Nullable String agent;
        private boolean printed;

        PiecePrinter(Printer out, boolean json, @Nullable String task) {
            this.out = out;
            this.json = json;
            this.agent = task;
        }

        void print(RunLogs.Piece piece) {
            if (json) {
                out.json(Json.object().put("agent", piece.agent()).put("text", piece.text()));
            } else {
                if (!Objects.equals(agent, piece.agent())) {
                    out.line((printed ? "\n" : "") + "==> " + piece.agent() + " <==");
                }
                out.print(RunLogs.withPlainLineEnds(piece.text()));
            }
            agent = piece.agent();
            printed = true;
        }
    }
}
