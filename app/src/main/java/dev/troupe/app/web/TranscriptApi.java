package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.view.TaskFailure;
import dev.troupe.app.view.Transcript;
import dev.troupe.state.event.AgentEvent.ContextMasked;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.model.Usage;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Serves a page of what one agent saw and said, with the size of its context at every step. */
final class TranscriptApi {
    private TranscriptApi() {}

    static JsonNode page(TrackedRun run, ApiRequest request) {
        String id = request.query("agent").text();
        ObjectNode json = Json.object();
        json.set("agent", run.withTimelines(timelines -> {
            AgentTree tree = new AgentTree(run.state(), timelines, run.millis());
            tree.require(id);
            return tree.json(id);
        }));
        AgentView agent = run.state().agents().find(id);
        List<JournalEntry> entries = run.entriesOf(id);
        List<JsonNode> messages = new Transcript(entries).json().valueStream().toList();
        json.put("report", agent == null ? "" : agent.report()).put("total", messages.size());
        json.set("steps", steps(entries, messages));
        int limit = request.limit();
        int offset = request.query("last").flag() ? Math.max(0, messages.size() - limit) : request.number("offset", 0);
        json.put("offset", offset)
                .putArray("messages")
                .addAll(messages.stream().skip(offset).limit(limit).toList());
        RunState state = run.state();
        TaskState task = state.tasks().find(id);
        json.set("failure", task != null && task.isUnfinished() ? new TaskFailure(state, task).toJson() : null);
        return json;
    }

    private static ArrayNode steps(List<JournalEntry> entries, List<JsonNode> messages) {
        Map<Long, Integer> places = new HashMap<>();
        for (int place = 0; place < messages.size(); place++) {
            places.put(messages.get(place).path("seq").asLong(), place);
        }
        ArrayNode steps = Json.MAPPER.createArrayNode();
        String reduced = null;
        for (JournalEntry entry : entries) {
            if (entry.event() instanceof ContextMasked) {
                reduced = "masked";
            } else if (entry.event() instanceof ContextSummarised) {
                reduced = "summarised";
            } else if (entry.event() instanceof ModelReplied replied) {
                Usage usage = replied.reply().usage();
                steps.addObject()
                        .put("seq", entry.seq())
                        .put("message", places.get(entry.seq()))
                        .put("input_tokens", usage.inputTokens())
                        .put("cached_tokens", usage.cachedTokens())
                        .put("output_tokens", usage.outputTokens())
                        .put("reduced", reduced);
                reduced = null;
            }
        }
        return steps;
    }
}
