package dev.troupe.agent.model.messages;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.Replay;
import dev.troupe.agent.model.ToolSpec;
import dev.troupe.agent.model.Turn;
import dev.troupe.agent.model.TurnNormalizer;
import dev.troupe.config.models.Endpoint;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a request in Anthropic's Messages format.
 *
 * <p>It has three cache markers: after the prefix that siblings share, where the previous request ended, and at the
 * tail. The second is needed because a marker looks back only 20 blocks, which one turn of parallel calls can exceed.
 */
public final class MessagesEncoder {
    /** These think unless told not to, and by default return their thinking and their remarks with no text. */
    private static final Pattern HIDES_THINKING = Pattern.compile("claude-[a-z]+-([5-9](?!\\d)|preview)");

    private MessagesEncoder() {}

    public static ObjectNode encode(ModelRequest request, List<Turn> turns, Endpoint endpoint) {
        ObjectNode body = Json.object()
                .put("model", endpoint.id())
                .put("max_tokens", request.maxOutputTokens())
                .put("stream", true);
        if (HIDES_THINKING.matcher(endpoint.id()).find()) {
            body.set("thinking", LenientJson.typed("adaptive").put("display", "summarized"));
        }
        ObjectNode prefixEnd = null;
        if (!request.tools().isEmpty() || TurnNormalizer.hasCalls(turns)) {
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
        mark(prefixEnd, request.longCache());
        addMessages(body.putArray("messages"), turns, request.longCache());
        return body;
    }

    public static ObjectNode text(String text) {
        return LenientJson.typed("text").put("text", text);
    }

    public static void mark(@Nullable ObjectNode block, boolean longCache) {
        if (block != null) {
            ObjectNode marker = LenientJson.typed("ephemeral");
            block.set("cache_control", longCache ? marker.put("ttl", "1h") : marker);
        }
    }

    private static void addMessages(ArrayNode messages, List<Turn> turns, boolean longCache) {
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
        mark(previousTail, longCache);
        mark(tail, longCache);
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
            switch (LenientJson.text(block, "type")) {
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
        return LenientJson.typed("tool_use")
                .put("id", call.id())
                .put("name", call.name())
                .set("input", call.arguments());
    }

    private static ObjectNode result(Turn.Result result) {
        ObjectNode block = LenientJson.typed("tool_result")
                .put("tool_use_id", result.callId())
                .put("content", result.text());
        return result.error() ? block.put("is_error", true) : block;
    }
}
