package dev.troupe.app;

import dev.troupe.app.view.Table;
import dev.troupe.config.Json;
import dev.troupe.config.Text;
import dev.troupe.config.UserError;
import dev.troupe.state.RunFolder;
import dev.troupe.state.run.BranchTip;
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
    public Syntax syntax() {
        return new Syntax(this, "List this repository's runs, newest first.").examples("runs", "runs --json");
    }

    @Override
    public int run(Invocation call) {
        Map<String, BranchTip> branches = call.repository().refs().runBranches();
        List<Listing> runs = new ArrayList<>();
        for (RunFolder folder : call.runs().list()) {
            try {
                runs.add(Listing.of(folder, branches));
            } catch (UserError e) {
                call.err().line("troupe: the run " + folder.id() + " is left out: " + e.getMessage());
            }
        }
        if (call.json()) {
            call.out()
                    .json(Json.MAPPER
                            .createArrayNode()
                            .addAll(runs.stream().map(Listing::json).toList()));
            return Exit.OK;
        }
        DateTimeFormatter minute = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT);
        Table table = new Table().row("RUN", "STARTED", "STATUS", "TASKS", "GOAL");
        for (Listing run : runs) {
            table.row(
                    run.text("run"),
                    minute.format(Instant.parse(run.text("started")).atZone(ZoneId.systemDefault())),
                    run.text("status"),
                    run.done() + "/" + run.tasks(),
                    Text.line(run.text("goal"), 70));
        }
        call.out().line(runs.isEmpty() ? "No runs yet. Start one with: troupe run \"GOAL\"" : table.toString());
        return Exit.OK;
    }
}
