package dev.troupe.app.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.app.service.JournalFilter;
import dev.troupe.app.service.RunJournal;
import dev.troupe.app.service.RunService;
import dev.troupe.app.view.EventText;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;

/** Formats one page of a run's events, one to a line, and says where the next page starts. */
final class JournalPage {
    static final int MAX_EVENTS = 100;
    private static final int MAX_LINE_CHARACTERS = 240;

    private JournalPage() {}

    static String of(RunService service, RunFolder run, long since, JournalFilter filter) {
        boolean live = run.isLive();
        List<JournalEntry> found = new ArrayList<>();
        long last;
        try (RunJournal journal = service.journal(run)) {
            last = journal.read(since, entry -> {
                if (found.size() <= MAX_EVENTS && filter.accepts(entry)) {
                    found.add(entry);
                }
            });
        }
        StringBuilder text = new StringBuilder();
        found.stream()
                .limit(MAX_EVENTS)
                .forEach(entry -> text.append(line(entry)).append('\n'));
        if (found.size() > MAX_EVENTS) {
            return text + "[There are more. Call again with since "
                    + found.get(MAX_EVENTS - 1).seq() + ".]";
        }
        return text + (found.isEmpty() ? "[No event matches. " : "[That is all. ") + "The run " + run.id()
                + (live ? " goes on: for later events, call again with since " + last + ".]" : " has stopped.]");
    }

    private static String line(JournalEntry entry) {
        return Text.line(
                entry.seq() + " " + requireNonNullElse(entry.agent(), "-") + " " + entry.kind() + " "
                        + EventText.of(entry.event()),
                MAX_LINE_CHARACTERS);
    }
}
