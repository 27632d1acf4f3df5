package dev.troupe.app.cli;

import dev.troupe.app.view.Transcript;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

final class TranscriptCommand implements Command {
    @Override
    public String name() {
        return "transcript";
    }

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Print all that one agent saw and said.")
                .requiredRun()
                .argument("AGENT", "1", "planner, a task's id, a shard such as callers.3, or a delegate such as api/1.")
                .examples("transcript latest planner", "transcript k3f9 callers.3 --json");
    }

    @Override
    public int run(Invocation invocation) {
        RunFolder run = invocation.run();
        try (JournalReader journal = run.reader()) {
            Transcript transcript = new Transcript(entriesOf(run, journal, invocation.argument(1, "")));
            if (invocation.json()) {
                invocation.out().json(transcript.json());
            } else {
                transcript.print(invocation.out()::line);
            }
        }
        return ExitCode.OK;
    }

    static List<JournalEntry> entriesOf(RunFolder run, JournalReader journal, String agent) {
        List<JournalEntry> entries = journal.of(agent);
        if (entries.isEmpty()) {
            Set<String> known =
                    new TreeSet<>(RunState.read(run).agents().views().keySet());
            throw new UserError("no agent '" + Text.line(agent, 60) + "' has started in the run " + run.id() + "."
                    + (known.isEmpty() ? "" : " Its agents: " + Text.some(known, 20)));
        }
        return entries;
    }
}
