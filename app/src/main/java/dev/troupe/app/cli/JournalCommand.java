package dev.troupe.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.app.service.JournalFilter;
import dev.troupe.app.service.RunJournal;
import dev.troupe.app.terminal.Printer;
import dev.troupe.app.view.EventText;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Lazy;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;

final class JournalCommand implements Command {
    /** This is lazy because every start constructs this command, and a formatter is slow to load. */
    private static final Supplier<DateTimeFormatter> SECOND =
            Lazy.of(() -> DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT));

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Print a run's events, a line each.")
                .optionalRun()
                .flag("--follow", "Keep printing until the run stops.")
                .option("--agent", "ID", "Only this agent's events. Repeatable.")
                .option(
                        "--kind",
                        "KIND",
                        "Only this kind, such as note.added, or this family, such as tool. Repeatable.")
                .option("--since", "SEQ", "Only events after this one; or of the last while, such as 10m.")
                .examples("journal --follow", "journal k3f9 --agent planner", "journal --kind note --json");
    }

    @Override
    public int run(Invocation invocation) throws InterruptedException {
        RunFolder run = invocation.run();
        DocumentNode since = invocation.option("--since");
        boolean bySeq = since.isPresent() && since.text().matches("\\d+");
        long oldest = since.isPresent() && !bySeq ? System.currentTimeMillis() - since.millis() : 0;
        JournalFilter filter = JournalFilter.ofAny(invocation.values("--agent"), invocation.values("--kind"));
        boolean json = invocation.json();
        Consumer<JournalEntry> print = entry -> {
            if (entry.time() >= oldest && filter.accepts(entry)) {
                print(invocation.out(), entry, json);
            }
        };
        try (RunJournal journal = invocation.service().journal(run)) {
            if (!run.isLive()) {
                // This refuses an agent that never started. In a live run, it may still start.
                filter.agents().forEach(journal::entriesOf);
            }
            journal.follow(
                    bySeq ? since.whole(0, Long.MAX_VALUE) : 0,
                    print,
                    () -> invocation.has("--follow") && !invocation.out().isClosed());
        }
        return ExitCode.OK;
    }

    private static void print(Printer out, JournalEntry entry, boolean json) {
        if (json) {
            out.json(entry.toJson());
        } else {
            String time = SECOND.get().format(Instant.ofEpochMilli(entry.time()).atZone(ZoneId.systemDefault()));
            out.line(String.format(
                    Locale.ROOT,
                    "%5d  %s  %-12s  %-19s  %s",
                    entry.seq(),
                    time,
                    requireNonNullElse(entry.agent(), "-"),
                    entry.kind(),
                    EventText.of(entry.event())));
        }
    }
}
