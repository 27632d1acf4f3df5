package dev.troupe.agent.model.messages;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.Decoder;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.agent.model.Replay;
import dev.troupe.agent.model.ReplyBuilder;
import dev.troupe.agent.model.StopReason;
import dev.troupe.agent.model.recovery.ReplyRecovery;
import dev.troupe.state.model.Reply;
import dev.troupe.support.io.Json;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a reply in Anthropic's Messages format. */
public final class MessagesDecoder implements Decoder {
    /** @param body the text, the thinking or the arguments so far */
    private record Block(JsonNode start, StringBuilder body, StringBuilder signature) {}

    private final ReplyBuilder draft;
    private final Map<Integer, Block> blocks = new TreeMap<>();
    private long uncachedTokens;
    private String stopReason = "";
    private String explanation = "";
    private boolean ended;

    public MessagesDecoder(ReplyBuilder draft) {
        this.draft = draft;
    }

    @Override
    public boolean event(JsonNode event) {
        switch (LenientJson.text(event, "type")) {
            case "message_start" -> readInput(event.path("message").path("usage"));
            case "content_block_start" -> start(event.path("index").asInt(), event.path("content_block"));
            case "content_block_delta" -> extend(event.path("index").asInt(), event.path("delta"));
            case "message_delta" -> readEnd(event.path("delta"), event.path("usage"));
            case "message_stop" -> ended = true;
            default -> {}
        }
        return ended;
    }

    @Override
    public void whole(JsonNode answer) {
        if (!answer.path("content").isArray()) {
            throw BadReply.garbled();
        }
        answer.path("content").forEach(block -> start(blocks.size(), block));
        readEnd(answer, answer.path("usage"));
        ended = true;
    }

    @Override
    public Reply finish() {
        if (!ended || (stopReason.isEmpty() && blocks.isEmpty())) {
            throw BadReply.cutOff();
        }
        if (stopReason.equals("schema_enforcement_failed")) {
            throw BadReply.abandoned(stopReason);
        }
        ArrayNode stored = Json.MAPPER.createArrayNode();
        blocks.values().forEach(block -> store(block, stored));
        StopReason reason = StopReason.of(stopReason);
        if (reason == StopReason.FILTERED) {
            return draft.refusal(explanation.isEmpty() && !stopReason.equals("refusal") ? stopReason : explanation);
        }
        // A message may not end in thinking.
        while (!stored.isEmpty() && !isVisible(stored.get(stored.size() - 1))) {
            stored.remove(stored.size() - 1);
        }
        showRemarks();
        return ReplyRecovery.finish(
                draft, reason, stored.valueStream().allMatch(MessagesDecoder::isVisible) ? null : stored);
    }

    /** Recent models put their remarks between calls in a thinking block, so a reply of calls alone shows that. */
    private void showRemarks() {
        if (bodiesOf("tool_use").findAny().isPresent() && bodiesOf("text").allMatch(String::isBlank)) {
            bodiesOf("thinking").forEach(draft::show);
        }
    }

    private Stream<String> bodiesOf(String type) {
        return blocks.values().stream()
                .filter(block -> LenientJson.text(block.start(), "type").equals(type))
                .map(block -> block.body().toString());
    }

    private void start(int index, JsonNode start) {
        String text = LenientJson.text(start, "text");
        Block block = new Block(
                start,
                new StringBuilder(text).append(LenientJson.text(start, "thinking")),
                new StringBuilder(LenientJson.text(start, "signature")));
        if (blocks.put(index, block) != null) {
            throw BadReply.garbled();
        }
        draft.show(text);
    }

    private void extend(int index, JsonNode delta) {
        Block block = blocks.get(index);
        if (block == null) {
            throw BadReply.garbled();
        }
        switch (LenientJson.text(delta, "type")) {
            case "text_delta" -> {
                block.body().append(LenientJson.text(delta, "text"));
                draft.show(LenientJson.text(delta, "text"));
            }
            case "thinking_delta" -> block.body().append(LenientJson.text(delta, "thinking"));
            case "input_json_delta" -> block.body().append(LenientJson.text(delta, "partial_json"));
            case "signature_delta" -> block.signature().append(LenientJson.text(delta, "signature"));
            default -> {}
        }
    }

    private void store(Block block, ArrayNode stored) {
        JsonNode start = block.start();
        String body = block.body().toString();
        switch (LenientJson.text(start, "type")) {
            case "text" -> {
                draft.addText(body);
                stored.add(LenientJson.typed("text").put(Replay.LENGTH, body.length()));
            }
            case "tool_use" -> {
                String arguments = body.isBlank() && start.hasNonNull("input")
                        ? start.get("input").toString()
                        : body;
                draft.addCall(LenientJson.text(start, "id"), LenientJson.text(start, "name"), arguments);
                stored.add(LenientJson.typed("tool_use"));
            }
            case "thinking" -> {
                draft.count(body);
                if (!block.signature().isEmpty()) {
                    stored.add(LenientJson.copy(start)
                            .put("thinking", body)
                            .put("signature", block.signature().toString()));
                }
            }
            case "redacted_thinking" -> stored.add(start);
            default -> {}
        }
    }

    private static boolean isVisible(JsonNode stored) {
        return !LenientJson.text(stored, "type").endsWith("thinking");
    }

    private void readEnd(JsonNode end, JsonNode usage) {
        if (end.hasNonNull("stop_reason")) {
            stopReason = LenientJson.text(end, "stop_reason");
            String category = LenientJson.text(end.path("stop_details"), "category");
            explanation = (LenientJson.text(end.path("stop_details"), "explanation")
                            + (category.isEmpty() ? "" : " (" + category + ")"))
                    .strip();
        }
        readUsage(usage);
    }

    @Override
    public void readUsage(JsonNode usage) {
        draft.readCost(usage);
        readInput(usage);
        draft.outputTokens = ReplyBuilder.tokens(usage.path("output_tokens"), draft.outputTokens);
    }

    /** Counts are cumulative, and {@code input_tokens} leaves out the cache. */
    private void readInput(JsonNode usage) {
        uncachedTokens = ReplyBuilder.tokens(usage.path("input_tokens"), uncachedTokens);
        draft.cachedTokens = ReplyBuilder.tokens(usage.path("cache_read_input_tokens"), draft.cachedTokens);
        draft.cacheWriteTokens = ReplyBuilder.tokens(usage.path("cache_creation_input_tokens"), draft.cacheWriteTokens);
        draft.inputTokens = uncachedTokens + draft.cachedTokens + draft.cacheWriteTokens;
    }
}
