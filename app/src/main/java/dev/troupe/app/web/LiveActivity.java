package dev.troupe.app.web;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.view.ProviderWaits;
import dev.troupe.app.view.ProviderWaits.Wait;
import dev.troupe.app.view.RunningCommands;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.CommandLogs;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells what a live run is waiting for: its commands, or its provider. */
final class LiveActivity {
    private static final int MAX_COMMANDS = 5;
    private static final int MAX_CHARACTERS = 400;

    private final RunningCommands commands = new RunningCommands();
    private final ProviderWaits waits = new ProviderWaits();

    void add(RunState state, JournalEntry entry) {
        commands.accept(state, entry);
        waits.accept(entry);
    }

    ArrayNode commands(RunState state, CommandLogs logs) {
        ArrayNode json = Json.MAPPER.createArrayNode();
        commands.list(state, logs::endsInCommand, MAX_COMMANDS)
                .forEach(running -> json.addObject()
                        .put("task", running.task())
                        .put("purpose", running.purpose())
                        .put("command", Text.line(running.command(), MAX_CHARACTERS)));
        return json;
    }

    /** Describes the longest wait among these agents, or returns null if none of them waits for the provider. */
    @Nullable
    ObjectNode providerWait(RunState state, Stream<String> agents) {
        if (waits.isEmpty()) {
            return null;
        }
        List<Wait> all = agents.flatMap(id -> Stream.ofNullable(waits.of(state, id, commands.isDue(id))))
                .toList();
        return all.stream()
                .min(Comparator.comparingLong(Wait::since))
                .map(first -> Json.object()
                        .put("agents", all.size())
                        .put("model", first.model())
                        .put("error", Text.line(first.error(), MAX_CHARACTERS))
                        .put("since", Instant.ofEpochMilli(first.since()).toString()))
                .orElse(null);
    }
}
