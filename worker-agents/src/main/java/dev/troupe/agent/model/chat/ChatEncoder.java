package dev.troupe.agent.model.chat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.Replay;
import dev.troupe.agent.model.ToolSpec;
import dev.troupe.agent.model.Turn;
import dev.troupe.agent.model.TurnNormalizer;
import dev.troupe.agent.model.messages.MessagesEncoder;
import dev.troupe.config.models.Endpoint;
import dev.troupe.config.models.Provider;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a request in the Chat Completions format, with only the fields that the server at hand is known to take. */
public final class ChatEncoder {
    private static final Pattern OPENAI_REASONER = Pattern.compile("(gpt-[5-9]|o[1-9]).*");

    private final Provider provider;
    private final boolean claude;
    private final boolean marksCache;
    private final ArrayNode messages = Json.MAPPER.createArrayNode();

    private ChatEncoder(Endpoint endpoint) {
        provider = endpoint.provider();
        claude = endpoint.id().contains("claude");
        marksCache = claude && provider == Provider.OPENROUTER;
    }

    public static ObjectNode encode(ModelRequest request, List<Turn> turns, Endpoint endpoint) {
        ChatEncoder encoder = new ChatEncoder(endpoint);
        boolean reasoner = endpoint.provider() == Provider.COMPATIBLE
                && OPENAI_REASONER.matcher(endpoint.id()).matches();
        ObjectNode body = Json.object()
                .put("model", endpoint.id())
                .put(reasoner ? "max_completion_tokens" : "max_tokens", request.maxOutputTokens())
                .put("stream", true);
        body.putObject("stream_options").put("include_usage", true);
        if (endpoint.provider() == Provider.OPENROUTER) {
            body.put("session_id", sessionOf(request, turns));
        }
        if (endpoint.provider() == Provider.LLAMACPP) {
            // On a CPU, reading a prompt can take longer than a stream may be silent. Progress events keep it alive.
            body.put("return_progress", true);
        }
        // Most servers refuse an empty list, but proxies of Claude need the field once the history has calls.
        if (!request.tools().isEmpty() || (encoder.claude && TurnNormalizer.hasCalls(turns))) {
            ArrayNode tools = body.putArray("tools");
            for (ToolSpec tool : request.tools()) {
                tools.addObject()
                        .put("type", "function")
                        .putObject("function")
                        .put("name", tool.name())
                        .put("description", tool.description())
                        .set("parameters", tool.parameters());
            }
        }
        if (!request.system().isBlank()) {
            MessagesEncoder.mark(
                    encoder.add(Json.object().put("role", "system"), request.system()), request.longCache());
        }
        encoder.addTurns(turns, request.longCache());
        return body.set("messages", encoder.messages);
    }

    /**
     * OpenRouter keeps a session at one upstream server, where its cache is. An agent's name and first turn never change,
     * so its session outlives a resume, and a request for a summary shares it.
     */
    private static String sessionOf(ModelRequest request, List<Turn> turns) {
        return "troupe-"
                + Hashes.shortOf(
                        request.agent().split("#", -1)[0] + " " + turns.get(0).hashCode(), 16);
    }

    private void addTurns(List<Turn> turns, boolean longCache) {
        ObjectNode tail = null;
        ObjectNode previousTail = null;
        for (int i = 0; i < turns.size(); i++) {
            Turn turn = turns.get(i);
            if (turn instanceof Turn.Assistant assistant) {
                addReply(assistant);
                previousTail = tail;
            } else if (turn instanceof Turn.Result result) {
                tail = add(Json.object().put("role", "tool").put("tool_call_id", result.callId()), result.text());
            } else if (turn instanceof Turn.User user) {
                // Many chat templates refuse two user messages in a row.
                StringBuilder text = new StringBuilder(user.text());
                while (i + 1 < turns.size() && turns.get(i + 1) instanceof Turn.User next) {
                    text.append("\n\n").append(next.text());
                    i++;
                }
                tail = add(Json.object().put("role", "user"), text.toString());
            }
        }
        MessagesEncoder.mark(previousTail, longCache);
        MessagesEncoder.mark(tail, longCache);
    }

    /** Returns the part that can take a cache marker, where the server wants those. */
    private @Nullable ObjectNode add(ObjectNode message, String text) {
        messages.add(message);
        if (!marksCache) {
            message.put("content", text);
            return null;
        }
        ObjectNode part = MessagesEncoder.text(text);
        message.putArray("content").add(part);
        return part;
    }

    private void addReply(Turn.Assistant turn) {
        Reply reply = turn.reply();
        // Claude's thinking is bound to its prefix behind a proxy too. Other models require theirs back regardless.
        JsonNode stored =
                reply.replay() == null || (claude && turn.rewritten()) ? MissingNode.getInstance() : reply.replay();
        ObjectNode message = messages.addObject().put("role", "assistant");
        message.put("content", reply.text().isBlank() ? null : reply.text());
        message.setAll(LenientJson.copy(stored).remove(List.of("tool_calls")));
        if (provider == Provider.DEEPSEEK && !message.has("reasoning_content")) {
            message.put("reasoning_content", "");
        }
        for (int i = 0; i < reply.calls().size(); i++) {
            ToolCall call = reply.calls().get(i);
            ObjectNode extras = LenientJson.copy(stored.path("tool_calls").path(i));
            ObjectNode entry = message.withArrayProperty("tool_calls")
                    .addObject()
                    .put("id", call.id())
                    .put("type", "function");
            entry.putObject("function").put("name", call.name()).put("arguments", Replay.takeSpelling(extras, call));
            entry.setAll(extras);
            if (provider == Provider.GEMINI && i == 0 && !entry.has("extra_content")) {
                entry.putObject("extra_content")
                        .putObject("google")
                        .put("thought_signature", "skip_thought_signature_validator");
            }
        }
    }
}
