package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.memory.FileIds;
import dev.troupe.state.memory.Memories;
import dev.troupe.state.memory.Memory;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.state.sql.SqlService;
import dev.troupe.support.io.Json;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.UserCheckout;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Notes, memories and SQL. As on the command line, {@code stale} is judged against the checkout. */
final class KnowledgeApi {
    static final int MAX_ROWS = 1000;

    private final RunFolders runs;
    private final Refs refs;
    private final FileIds files;

    KnowledgeApi(Repository repository) {
        this.runs = repository.runs();
        this.refs = repository.refs();
        this.files = paths -> new UserCheckout(repository).blobIds(paths);
    }

    /** Newest first. */
    JsonNode notes(TrackedRun run, ApiRequest request) {
        int[] seqs = run.select(null, Set.of("note.added"), Integer.MAX_VALUE, Integer.MAX_VALUE);
        List<JournalEntry> entries = request.page(IntStream.of(seqs).boxed().toList()).stream()
                .flatMap(seq -> run.range(seq, seq).stream())
                .toList();
        Map<String, String> now = present(entries.stream().map(entry -> ((NoteAdded) entry.event()).files()));
        ObjectNode json = Json.object().put("total", seqs.length);
        ArrayNode notes = json.putArray("notes");
        for (JournalEntry entry : entries) {
            NoteAdded note = (NoteAdded) entry.event();
            notes.add(about(note.text(), entry.time(), note.files(), now)
                    .put("seq", entry.seq())
                    .put("agent", entry.agent())
                    .put("remember", note.remember()));
        }
        return json;
    }

    /** Newest first. */
    JsonNode memories(ApiRequest request) {
        List<Memory> all = new ArrayList<>(new Memories(runs).list());
        Collections.reverse(all);
        List<Memory> page = request.page(all);
        Map<String, String> now = present(page.stream().map(Memory::files));
        ObjectNode json = Json.object().put("total", all.size());
        ArrayNode memories = json.putArray("memories");
        for (Memory memory : page) {
            memories.add(about(memory.text(), memory.time(), memory.files(), now)
                    .put("id", memory.id())
                    .put("role", memory.role())
                    .put("run", memory.run()));
        }
        return json;
    }

    JsonNode query(ApiRequest request) {
        SqlService sql = new SqlService(runs, refs.runTips());
        QueryResult rows =
                sql.query(ApiRequest.field(request.body("query"), "query").text(), files, MAX_ROWS);
        return Json.object()
                .putPOJO("columns", rows.columns())
                .putPOJO("rows", rows.rows())
                .put("more", rows.more())
                .putPOJO("warnings", sql.warnings());
    }

    private Map<String, String> present(Stream<Map<String, String>> recorded) {
        return files.of(
                recorded.flatMap(ids -> ids.keySet().stream()).distinct().toList());
    }

    private static ObjectNode about(String text, long time, Map<String, String> recorded, Map<String, String> now) {
        return Json.object()
                .put("text", text)
                .put("time", Instant.ofEpochMilli(time).toString())
                .putPOJO("files", new TreeSet<>(recorded.keySet()))
                .put("stale", FileIds.isStale(recorded, now));
    }
}
