package dev.troupe.app;

import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.app.view.Table;
import dev.troupe.config.Json;
import dev.troupe.config.Text;
import dev.troupe.config.UserError;
import dev.troupe.state.RunFolder;
import dev.troupe.state.run.TaskState;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

final class RunsCommand implements Command {
    static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT);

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
        Set<String> branches = call.repository().refs().runBranches();
        List<RunView> runs = new ArrayList<>();
        for (RunFolder folder : call.runs().list()) {
            try {
                runs.add(RunView.read(folder, branches));
            } catch (UserError e) {
                call.err().line("troupe: the run " + folder.id() + " is left out: " + e.getMessage());
            }
        }
        if (call.json()) {
            call.out()
                    .json(Json.MAPPER
                            .createArrayNode()
                            .addAll(runs.stream()
                                    .map(run -> RunJson.of(run, false))
                                    .toList()));
            return Exit.OK;
        }
        Table table = new Table().row("RUN", "STARTED", "STATUS", "TASKS", "GOAL");
        for (RunView run : runs) {
            List<TaskState> tasks = run.state().tasks().listed();
            String started =
                    MINUTE.format(Instant.ofEpochMilli(run.state().startedAt()).atZone(ZoneId.systemDefault()));
            table.row(
                    run.state().id(),
                    started,
                    run.status().label(),
                    tasks.stream().filter(TaskState::isDone).count() + "/" + tasks.size(),
                    Text.line(run.state().start().goal(), 70));
        }
        call.out().line(runs.isEmpty() ? "No runs yet. Start one with: troupe run \"GOAL\"" : table.toString());
        return Exit.OK;
    }
}
