package dev.troupe.app.cli;

import dev.troupe.app.service.RunJournal;
import dev.troupe.app.view.Transcript;

final class TranscriptCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Print all that one agent saw and said.")
                .requiredRun()
                .argument("AGENT", "1", "planner, a task's id, a shard such as callers.3, or a delegate such as api/1.")
                .examples("transcript latest planner", "transcript k3f9 callers.3 --json");
    }

    @Override
    public int run(Invocation invocation) {
        try (RunJournal journal = invocation.service().journal(invocation.run())) {
            Transcript transcript = new Transcript(journal.entriesOf(invocation.argument(1, "")));
            if (invocation.json()) {
                invocation.out().json(transcript.json());
            } else {
                transcript.print(invocation.out()::line);
            }
        }
        return ExitCode.OK;
    }
}
