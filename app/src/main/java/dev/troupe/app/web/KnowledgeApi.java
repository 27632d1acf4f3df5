package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.service.JournalFilter;
import dev.troupe.app.service.RunService;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.memory.Memory;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.support.io.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Serves notes, memories and SQL. As on the command line, {@code stale} is judged against the checkout. */
final class KnowledgeApi {
    static final int MAX_ROWS = 1000;

    private final RunService service;

    KnowledgeApi(RunService service) {
        this.service = service;
    }

    /** Returns a page of the run's notes, newest first. */
    JsonNode notes(TrackedRun run, ApiRequest request) {
        int[] seqs = run.select(JournalFilter.of(null, "note.added"), Integer.MAX_VALUE, Integer.MAX_VALUE);
        List<JournalEntry> entries = request.page(IntStream.of(seqs).boxed().toList()).stream()
                .flatMap(seq -> run.range(seq, seq).stream())
                .toList();
        Predicate<JournalEntry> stale = service.staleness(entries, entry -> ((NoteAdded) entry.event()).files());
        ObjectNode json = Json.object().put("total", seqs.length);
        ArrayNode notes = json.putArray("notes");
        for (JournalEntry entry : entries) {
            NoteAdded note = (NoteAdded) entry.event();
            notes.add(describe(note.text(), entry.time(), note.files(), stale.test(entry))
                    .put("seq", entry.seq())
                    .put("agent", entry.agent())
                    .put("remember", note.remember()));
        }
        return json;
    }

    /** Returns a page of the memories, newest first. */
    JsonNode memories(ApiRequest request) {
        List<Memory> all = new ArrayList<>(service.memories().list());
        Collections.reverse(all);
        List<Memory> page = request.page(all);
        Predicate<Memory> stale = service.staleness(page, Memory::files);
        ObjectNode json = Json.object().put("total", all.size());
        ArrayNode memories = json.putArray("memories");
        for (Memory memory : page) {
            memories.add(describe(memory.text(), memory.time(), memory.files(), stale.test(memory))
                    .put("id", memory.id())
                    .put("role", memory.role())
                    .put("run", memory.run()));
        }
        return json;
    }

    JsonNode query(ApiRequest request) {
        List<String> warnings = new ArrayList<>();
        QueryResult rows =
                service.query(ApiRequest.field(request.body("query"), "query").text(), MAX_ROWS, warnings::add);
        return Json.object()
                .putPOJO("columns", rows.columns())
                .putPOJO("rows", rows.rows())
                .put("more", rows.more())
                .putPOJO("warnings", warnings);
    }

    private static ObjectNode describe(String text, long time, Map<String, String> recorded, boolean stale) {
        return Json.object()
                .put("text", text)
                .put("time", Instant.ofEpochMilli(time).toString())
                .putPOJO("files", new TreeSet<>(recorded.keySet()))
                .put("stale", stale);
    }
}
