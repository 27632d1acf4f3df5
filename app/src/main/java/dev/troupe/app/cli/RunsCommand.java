package dev.troupe.app.cli;

import dev.troupe.app.view.TextTable;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.BranchTip;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

final class RunsCommand implements Command {
    @Override
    public String name() {
        return "runs";
    }

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "List this repository's runs, newest first.").examples("runs", "runs --json");
    }

    @Override
    public int run(Invocation invocation) {
        Map<String, BranchTip> branches = invocation.repository().refs().runBranches();
        List<RunListCache> runs = new ArrayList<>();
        for (RunFolder folder : invocation.runs().list()) {
            try {
                runs.add(RunListCache.of(folder, branches));
            } catch (UserError e) {
                invocation.err().line("troupe: the run " + folder.id() + " is left out: " + e.getMessage());
            }
        }
        if (invocation.json()) {
            invocation
                    .out()
                    .json(Json.MAPPER
                            .createArrayNode()
                            .addAll(runs.stream().map(RunListCache::json).toList()));
            return ExitCode.OK;
        }
        DateTimeFormatter minute = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT);
        TextTable table = new TextTable().row("RUN", "STARTED", "STATUS", "TASKS", "GOAL");
        for (RunListCache run : runs) {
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
