package dev.troupe.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.app.terminal.Printer;
import dev.troupe.app.view.EventText;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.state.event.EventKinds;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Lazy;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

final class JournalCommand implements Command {
    /** Every start makes this command, and a formatter is slow to load. */
    private static final Supplier<DateTimeFormatter> SECOND =
            Lazy.of(() -> DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT));

    static final long POLL_MILLIS = 100;

    @Override
    public String name() {
        return "journal";
    }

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
        List<String> agents = invocation.values("--agent");
        Set<String> kinds = kinds(invocation.values("--kind"));
        boolean json = invocation.json();
        Consumer<JournalEntry> print = entry -> {
            if (entry.time() >= oldest
                    && kinds.contains(entry.kind())
                    && (agents.isEmpty() || agents.stream().anyMatch(agent -> agent.equals(entry.agent())))) {
                print(invocation.out(), entry, json);
            }
        };
        try (JournalReader journal = run.reader()) {
            if (!run.isLive()) {
                agents.forEach(agent -> TranscriptCommand.entriesOf(run, journal, agent));
            }
            long seq = bySeq ? since.whole(0, Long.MAX_VALUE) : 0;
            while (true) {
                boolean more = invocation.has("--follow") && run.isLive();
                seq = journal.read(seq, print);
                if (!more || invocation.out().isClosed()) {
                    return ExitCode.OK;
                }
                Thread.sleep(POLL_MILLIS);
            }
        }
    }

    private static Set<String> kinds(List<String> asked) {
        Set<String> kinds = new HashSet<>();
        asked.forEach(name -> kinds.addAll(EventKinds.matching(name)));
        return asked.isEmpty() ? EventKinds.all() : kinds;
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
