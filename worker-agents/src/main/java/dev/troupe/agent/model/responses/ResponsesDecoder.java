package dev.troupe.agent.model.responses;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.Decoder;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.agent.model.Replay;
import dev.troupe.agent.model.ReplyBuilder;
import dev.troupe.agent.model.StopReason;
import dev.troupe.agent.model.recovery.ReplyRecovery;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.io.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads a reply in OpenAI's Responses format. Only finished items count; deltas are merely shown. */
public final class ResponsesDecoder implements Decoder {
    private final ReplyBuilder draft;
    private final Map<Integer, JsonNode> items = new TreeMap<>();
    private final Set<Integer> unfinished = new HashSet<>();
    private final StringBuilder refusal = new StringBuilder();
    private boolean shown;
    private boolean ended;
    private boolean incomplete;
    private String reason = "";
    private StopReason ending = StopReason.NORMAL;

    public ResponsesDecoder(ReplyBuilder draft) {
        this.draft = draft;
    }

    @Override
    public boolean event(JsonNode event) {
        switch (LenientJson.text(event, "type")) {
            case "response.output_item.added" ->
                unfinished.add(event.path("output_index").asInt(items.size()));
            case "response.output_item.done" -> {
                int index = event.path("output_index").asInt(items.size());
                unfinished.remove(index);
                // Some gateways give every item the same index.
                items.put(items.containsKey(index) ? Collections.max(items.keySet()) + 1 : index, event.path("item"));
            }
            case "response.output_text.delta" -> {
                shown = true;
                draft.show(LenientJson.text(event, "delta"));
            }
            case "response.completed" -> end(event.path("response"), false);
            case "response.incomplete" -> end(event.path("response"), true);
            case "response.failed" -> {
                readUsage(event.path("response").path("usage"));
                throw failure(event.path("response"));
            }
            default -> {}
        }
        return ended;
    }

    @Override
    public void whole(JsonNode answer) {
        if (!answer.path("output").isArray()) {
            throw BadReply.garbled();
        }
        end(answer, false);
    }

    @Override
    public Reply finish() {
        if (!ended || (!unfinished.isEmpty() && !incomplete)) {
            throw BadReply.cutOff();
        }
        List<ObjectNode> stored = new ArrayList<>();
        items.values().forEach(item -> store(item, stored));
        if (!refusal.isEmpty() || StopReason.of(reason) == StopReason.FILTERED) {
            return draft.refusal(refusal.isEmpty() ? reason : refusal.toString());
        }
        // Reasoning goes back only with its encrypted content and the item that followed it.
        while (!stored.isEmpty() && isReasoning(stored.get(stored.size() - 1))) {
            stored.remove(stored.size() - 1);
        }
        if (stored.stream().anyMatch(item -> isReasoning(item) && !isEncrypted(item))) {
            stored.removeIf(ResponsesDecoder::isReasoning);
            stored.forEach(item -> item.remove(List.of("id", "status")));
        }
        Reply reply = ReplyRecovery.finish(
                draft,
                incomplete ? StopReason.CUT : ending,
                stored.isEmpty() ? null : Json.MAPPER.createArrayNode().addAll(stored));
        if (!shown) {
            draft.show(reply.text());
        }
        return reply;
    }

    private void end(JsonNode response, boolean cut) {
        readUsage(response.path("usage"));
        String status = LenientJson.text(response, "status");
        if (List.of("failed", "cancelled", "queued", "in_progress").contains(status)) {
            throw failure(response);
        }
        ended = true;
        ending = status.isEmpty() ? StopReason.NORMAL : StopReason.of(status);
        reason = LenientJson.text(response.path("incomplete_details"), "reason");
        incomplete = cut || ending.losesOutput() || !reason.isEmpty();
        JsonNode output = response.path("output");
        for (int index = 0; index < output.size(); index++) {
            JsonNode streamed = items.get(index);
            JsonNode last = output.path(index);
            // Azure may give the encrypted reasoning here alone.
            if (streamed == null || (isReasoning(streamed) && !isEncrypted(streamed) && isEncrypted(last))) {
                items.put(index, last);
                unfinished.remove(index);
            }
        }
    }

    @Override
    public void readUsage(JsonNode usage) {
        draft.readCost(usage);
        draft.inputTokens = ReplyBuilder.tokens(usage.path("input_tokens"), 0);
        draft.cachedTokens =
                ReplyBuilder.tokens(usage.path("input_tokens_details").path("cached_tokens"), 0);
        draft.cacheWriteTokens =
                ReplyBuilder.tokens(usage.path("input_tokens_details").path("cache_write_tokens"), 0);
        draft.outputTokens = ReplyBuilder.tokens(usage.path("output_tokens"), 0);
    }

    private void store(JsonNode item, List<ObjectNode> stored) {
        ObjectNode kept = LenientJson.copy(item);
        switch (LenientJson.text(item, "type")) {
            case "reasoning" -> stored.add(kept);
            case "message" -> {
                ArrayNode parts = kept.putArray("content");
                item.path("content").forEach(part -> storePart(part, parts));
                incomplete |= LenientJson.text(item, "status").equals("incomplete");
                stored.add(kept);
            }
            case "function_call" -> {
                JsonNode given = item.path("arguments");
                String arguments = given.isContainerNode() ? given.toString() : LenientJson.text(item, "arguments");
                ToolCall call =
                        draft.addCall(LenientJson.text(item, "call_id"), LenientJson.text(item, "name"), arguments);
                Replay.keepSpelling(kept.remove(List.of("call_id", "name")), call, arguments);
                if (List.of("incomplete", "in_progress").contains(LenientJson.text(item, "status"))) {
                    incomplete = true;
                    kept.remove("status");
                }
                stored.add(kept);
            }
            default -> {}
        }
    }

    private void storePart(JsonNode part, ArrayNode parts) {
        refusal.append(LenientJson.text(part, "refusal"));
        if (part.path("text").isTextual()) {
            String text = LenientJson.text(part, "text");
            draft.addText(text);
            parts.add(LenientJson.copy(part).put(Replay.LENGTH, text.length()).<ObjectNode>without("text"));
        }
    }

    private static BadReply failure(JsonNode response) {
        return response.hasNonNull("error") ? new BadReply(response) : BadReply.cutOff();
    }

    private static boolean isReasoning(JsonNode item) {
        return LenientJson.text(item, "type").equals("reasoning");
    }

    private static boolean isEncrypted(JsonNode item) {
        return !LenientJson.text(item, "encrypted_content").isEmpty();
    }
}
