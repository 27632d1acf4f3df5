package dev.troupe.app.cli;

import dev.troupe.app.service.RunSummary;
import dev.troupe.app.view.RunView;
import dev.troupe.app.view.TextTable;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

final class RunsCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "List this repository's runs, newest first.").examples("runs", "runs --json");
    }

    @Override
    public int run(Invocation invocation) {
        List<RunSummary> runs = invocation
                .service()
                .list(RunView::read, problem -> invocation.err().line("troupe: " + problem))
                .toList();
        if (invocation.json()) {
            invocation
                    .out()
                    .json(Json.MAPPER
                            .createArrayNode()
                            .addAll(runs.stream().map(RunSummary::json).toList()));
            return ExitCode.OK;
        }
        DateTimeFormatter minute = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT);
        TextTable table = new TextTable().row("RUN", "STARTED", "STATUS", "TASKS", "GOAL");
        for (RunSummary run : runs) {
            table.row(
                    run.text("run"),
                    minute.format(Instant.parse(run.text("started")).atZone(ZoneId.systemDefault())),
                    run.text("status"),
                    run.done() + "/" + run.tasks(),
                    Text.line(run.text("goal"), 70));
        }
        invocation.out().line(runs.isEmpty() ? "No runs yet. Start one with: troupe run \"GOAL\"" : table.toString());
        return ExitCode.OK;
    }
}
