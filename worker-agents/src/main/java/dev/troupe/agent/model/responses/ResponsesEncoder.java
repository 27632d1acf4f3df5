package dev.troupe.agent.model.responses;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.Replay;
import dev.troupe.agent.model.ToolSpec;
import dev.troupe.agent.model.Turn;
import dev.troupe.config.models.Endpoint;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.regex.Pattern;

/** Writes a request in OpenAI's Responses format. Nothing is stored at the provider. */
public final class ResponsesEncoder {
    static final int MIN_OUTPUT_TOKENS = 16;

    /** One cache key takes only so many requests a minute before they spill to a cold cache, so agents spread out. */
    private static final int CACHE_KEYS = 16;

    private static final Pattern TAKES_BREAKPOINTS = Pattern.compile("gpt-(5\\.[6-9]|[6-9]).*");
    private static final Pattern NEVER_REASONS = Pattern.compile("(chat)?gpt-[34].*");

    private ResponsesEncoder() {}

    public static ObjectNode encode(ModelRequest request, List<Turn> turns, Endpoint endpoint) {
        ObjectNode body = Json.object()
                .put("model", endpoint.id())
                .put("max_output_tokens", Math.max(MIN_OUTPUT_TOKENS, request.maxOutputTokens()))
                .put("stream", true)
                .put("store", false);
        if (!NEVER_REASONS.matcher(endpoint.id()).matches()) {
            body.putArray("include").add("reasoning.encrypted_content");
        }
        if (endpoint.official()) {
            int lane = Math.floorMod(request.agent().split("#", -1)[0].hashCode(), CACHE_KEYS);
            body.put(
                    "prompt_cache_key",
                    "troupe-" + Integer.toHexString(request.system().hashCode()) + "-" + lane);
        }
        for (ToolSpec tool : request.tools()) {
            // Unless strict is false, the server makes every argument required.
            body.withArrayProperty("tools")
                    .add(LenientJson.typed("function")
                            .put("name", tool.name())
                            .put("description", tool.description())
                            .put("strict", false)
                            .set("parameters", tool.parameters()));
        }
        ArrayNode input = body.arrayNode();
        if (!request.system().isBlank()) {
            if (endpoint.official() && TAKES_BREAKPOINTS.matcher(endpoint.id()).matches()) {
                addInput(input, "developer", request.system())
                        .putObject("prompt_cache_breakpoint")
                        .put("mode", "explicit");
            } else {
                body.put("instructions", request.system());
            }
        }
        turns.forEach(turn -> add(input, turn));
        return body.set("input", input);
    }

    private static void add(ArrayNode input, Turn turn) {
        if (turn instanceof Turn.User user) {
            addInput(input, "user", user.text());
        } else if (turn instanceof Turn.Result result) {
            input.add(LenientJson.typed("function_call_output")
                    .put("call_id", result.callId())
                    .put("output", result.text()));
        } else if (turn instanceof Turn.Assistant assistant) {
            addReply(input, assistant);
        }
    }

    private static ObjectNode addInput(ArrayNode input, String role, String text) {
        ObjectNode part = LenientJson.typed("input_text").put("text", text);
        input.addObject()
                .put("type", "message")
                .put("role", role)
                .putArray("content")
                .add(part);
        return part;
    }

    private static void addReply(ArrayNode input, Turn.Assistant turn) {
        Replay replay = new Replay(turn.reply());
        JsonNode items = replay.blocks("function_call");
        if (items.isEmpty()) {
            addPlain(input, turn.reply().text(), "");
            turn.reply().calls().forEach(call -> input.add(call(LenientJson.typed("function_call"), call)));
            return;
        }
        for (JsonNode item : items) {
            switch (LenientJson.text(item, "type")) {
                case "function_call" -> {
                    ObjectNode call = call(LenientJson.copy(item), replay.nextCall());
                    // The server refuses an item's id without the reasoning that came with it.
                    input.add(turn.rewritten() ? call.without(List.of("id", "status")) : call);
                }
                case "message" -> addMessage(input, item, replay, turn.rewritten() || !item.has("id"));
                default -> {
                    if (!turn.rewritten()) {
                        input.add(item);
                    }
                }
            }
        }
    }

    private static void addMessage(ArrayNode input, JsonNode item, Replay replay, boolean plain) {
        ObjectNode message = LenientJson.copy(item);
        ArrayNode parts = message.putArray("content");
        StringBuilder whole = new StringBuilder();
        for (JsonNode part : item.path("content")) {
            String text = replay.nextText(part);
            whole.append(text);
            parts.add(LenientJson.copy(part).put("text", text).<ObjectNode>without(Replay.LENGTH));
        }
        if (plain) {
            addPlain(input, whole.toString(), LenientJson.text(item, "phase"));
        } else {
            input.add(message);
        }
    }

    private static void addPlain(ArrayNode input, String text, String phase) {
        if (!text.isBlank()) {
            ObjectNode message = input.addObject()
                    .put("type", "message")
                    .put("role", "assistant")
                    .put("content", text);
            if (!phase.isEmpty()) {
                message.put("phase", phase);
            }
        }
    }

    private static ObjectNode call(ObjectNode item, ToolCall call) {
        String arguments = Replay.takeSpelling(item, call);
        return item.put("call_id", call.id()).put("name", call.name()).put("arguments", arguments);
    }
}
