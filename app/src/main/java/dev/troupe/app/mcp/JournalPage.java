package dev.troupe.app.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.app.view.EventText;
import dev.troupe.config.Text;
import dev.troupe.state.Entry;
import dev.troupe.state.JournalReader;
import dev.troupe.state.Kinds;
import dev.troupe.state.RunFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Some of a run's events, a line each, and where to go on. */
final class JournalPage {
    static final int MOST_EVENTS = 100;
    private static final int MOST_LINE_CHARACTERS = 240;

    private JournalPage() {}

    static String of(RunFolder run, long since, @Nullable String agent, @Nullable String kind) {
        Set<String> kinds = kind == null ? Kinds.all() : Kinds.matching(kind);
        boolean live = run.isLive();
        List<Entry> found = new ArrayList<>();
        long last;
        try (JournalReader journal = run.reader()) {
            last = journal.read(since, entry -> {
                if (found.size() <= MOST_EVENTS
                        && (agent == null || agent.equals(entry.agent()))
                        && kinds.contains(entry.kind())) {
                    found.add(entry);
                }
            });
        }
        StringBuilder text = new StringBuilder();
        found.stream()
                .limit(MOST_EVENTS)
                .forEach(entry -> text.append(line(entry)).append('\n'));
        if (found.size() > MOST_EVENTS) {
            return text + "[There are more. Call again with since "
                    + found.get(MOST_EVENTS - 1).seq() + ".]";
        }
        return text + (found.isEmpty() ? "[No event matches. " : "[That is all. ") + "The run " + run.id()
                + (live ? " goes on: for later events, call again with since " + last + ".]" : " has stopped.]");
    }

    private static String line(Entry entry) {
        return Text.line(
                entry.seq() + " " + requireNonNullElse(entry.agent(), "-") + " " + entry.kind() + " "
                        + EventText.of(entry.event()),
                MOST_LINE_CHARACTERS);
    }
}
