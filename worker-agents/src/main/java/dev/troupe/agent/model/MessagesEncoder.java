package dev.troupe.agent.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.config.Endpoint;
import dev.troupe.config.Json;
import dev.troupe.state.ToolCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a request in Anthropic's Messages format.
 *
 * <p>It has three cache markers: after the prefix that siblings share, where the previous request ended, and at the
 * tail. The second is needed because a marker looks back only 20 blocks, which one turn of parallel calls can exceed.
 */
final class MessagesEncoder {
    private MessagesEncoder() {}

    static ObjectNode encode(ModelRequest request, List<Turn> turns, Endpoint endpoint) {
        ObjectNode body = Json.object()
                .put("model", endpoint.id())
                .put("max_tokens", request.maxOutputTokens())
                .put("stream", true);
        ObjectNode prefixEnd = null;
        if (!request.tools().isEmpty() || History.hasCalls(turns)) {
            ArrayNode tools = body.putArray("tools");
            for (ToolSpec tool : request.tools()) {
                prefixEnd = tools.addObject().put("name", tool.name()).put("description", tool.description());
                prefixEnd.set("input_schema", tool.parameters());
            }
        }
        if (!request.system().isBlank()) {
            prefixEnd = text(request.system());
            body.putArray("system").add(prefixEnd);
        }
        mark(prefixEnd);
        addMessages(body.putArray("messages"), turns);
        return body;
    }

    static ObjectNode text(String text) {
        return Wire.typed("text").put("text", text);
    }

    static void mark(@Nullable ObjectNode block) {
        if (block != null) {
            block.set("cache_control", Wire.typed("ephemeral"));
        }
    }

    private static void addMessages(ArrayNode messages, List<Turn> turns) {
        ArrayNode userBlocks = null;
        ObjectNode tail = null;
        ObjectNode previousTail = null;
        for (Turn turn : turns) {
            if (turn instanceof Turn.Assistant assistant) {
                addReply(messages.addObject().put("role", "assistant").putArray("content"), assistant);
                previousTail = tail;
                userBlocks = null;
                continue;
            }
            if (userBlocks == null) {
                userBlocks = messages.addObject().put("role", "user").putArray("content");
            }
            tail = turn instanceof Turn.Result result ? result(result) : text(((Turn.User) turn).text());
            userBlocks.add(tail);
        }
        mark(previousTail);
        mark(tail);
    }

    private static void addReply(ArrayNode content, Turn.Assistant turn) {
        Replay replay = new Replay(turn.reply());
        JsonNode blocks = replay.blocks("tool_use");
        if (blocks.isEmpty()) {
            addText(content, turn.reply().text());
            turn.reply().calls().forEach(call -> content.add(call(call)));
            return;
        }
        for (JsonNode block : blocks) {
            switch (Wire.text(block, "type")) {
                case "text" -> addText(content, replay.nextText(block));
                case "tool_use" -> content.add(call(replay.nextCall()));
                default -> {
                    if (!turn.rewritten()) {
                        content.add(block);
                    }
                }
            }
        }
    }

    private static void addText(ArrayNode content, String text) {
        if (!text.isBlank()) {
            content.add(text(text));
        }
    }

    private static ObjectNode call(ToolCall call) {
        return Wire.typed("tool_use")
                .put("id", call.id())
                .put("name", call.name())
                .set("input", call.arguments());
    }

    private static ObjectNode result(Turn.Result result) {
        ObjectNode block =
                Wire.typed("tool_result").put("tool_use_id", result.callId()).put("content", result.text());
        return result.error() ? block.put("is_error", true) : block;
    }
}
