package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.app.service.JournalFilter;
import dev.troupe.app.view.EventText;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.support.io.Json;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/** Serves a run's journal with the newest event first, filtered and searched. */
final class JournalApi {
    /** One request searches at most this many events, and says where the next request should go on. */
    static final int MAX_SEARCHED_EVENTS = 20_000;

    /** Events this close are read together, since starting a read costs as much as several of them. */
    private static final int WINDOW_EVENTS = 128;

    private JournalApi() {}

    static JsonNode page(TrackedRun run, ApiRequest request) {
        String search = request.text("search");
        Pattern words = search == null
                ? null
                : Pattern.compile(search, Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        int limit = request.limit();
        int max = words == null ? limit : MAX_SEARCHED_EVENTS;
        EventIndex.Filter filter = new EventIndex.Filter(
                JournalFilter.of(request.text("agent"), request.text("kind")),
                request.text("under"),
                request.query("failed").flag());
        int[] seqs = run.select(filter, request.number("before", Integer.MAX_VALUE), max + 1);
        int end = Math.min(seqs.length, max);
        ArrayNode events = Json.MAPPER.createArrayNode();
        List<JournalEntry> window = List.of();
        int next = 0;
        for (; next < end && events.size() < limit; next++) {
            if (window.isEmpty() || seqs[next] < window.get(0).seq()) {
                window = window(run, seqs, next, end);
            }
            JournalEntry entry = window.get((int) (seqs[next] - window.get(0).seq()));
            if (words == null || matches(entry, words)) {
                events.addObject()
                        .put("seq", entry.seq())
                        .put("time", Instant.ofEpochMilli(entry.time()).toString())
                        .put("agent", entry.agent())
                        .put("kind", entry.kind())
                        .put("failed", FailedEvents.includes(entry.event()))
                        .put("text", EventText.of(entry.event()));
            }
        }
        return Json.object()
                .put("before", next < seqs.length ? Integer.valueOf(seqs[next - 1]) : null)
                .set("events", events);
    }

    static JsonNode one(TrackedRun run, ApiRequest request) {
        long seq = DocumentNode.scalar("seq", request.segment("seq")).whole(1, Integer.MAX_VALUE);
        return run.range(seq, seq).stream()
                .findFirst()
                .orElseThrow(() -> ApiError.notFound("there is no event " + seq + " yet. The last one is "
                        + run.state().seq() + "."))
                .toJson();
    }

    private static List<JournalEntry> window(TrackedRun run, int[] seqs, int from, int end) {
        int last = from;
        while (last + 1 < end && seqs[from] - seqs[last + 1] < WINDOW_EVENTS) {
            last++;
        }
        return run.range(seqs[last], seqs[from]);
    }

    private static boolean matches(JournalEntry entry, Pattern words) {
        return holds(Json.MAPPER.valueToTree(entry.event()), words)
                || words.matcher(EventText.of(entry.event())).find();
    }

    /**
     * Only values are searched. Field names would match too much, as every tool's result has one named {@code error}.
     */
    private static boolean holds(JsonNode json, Pattern words) {
        if (json.isTextual()) {
            return words.matcher(json.textValue()).find();
        }
        for (JsonNode part : json) {
            if (holds(part, words)) {
                return true;
            }
        }
        return false;
    }
}
