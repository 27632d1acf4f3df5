package dev.troupe.agent.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/** Writes a {@link FakeReply} as the events of one protocol. Every reply starts with reasoning. */
public final class FakeStream {
    private static final AtomicLong SERIAL = new AtomicLong();

    private final FakeRequest request;
    private final FakeReply reply;
    private final int step;
    private final String text;
    private final boolean cut;
    private final List<String> events = new ArrayList<>();

    private FakeStream(FakeRequest request, FakeReply reply) {
        this.request = request;
        this.reply = reply;
        this.step = request.step();
        boolean marked = !reply.text.isBlank() && !request.agent().endsWith("#compact");
        this.text = marked ? reply.text + "\n(step " + step + ")" : reply.text;
        this.cut = reply.ending == FakeReply.Ending.CUT;
    }

    public static List<String> events(FakeRequest request, FakeReply reply) {
        FakeStream stream = new FakeStream(request, reply);
        switch (request.protocol) {
            case MESSAGES -> stream.writeMessages();
            case RESPONSES -> stream.writeResponses();
            case CHAT -> stream.writeChat();
        }
        List<String> all = stream.events;
        return reply.ending == FakeReply.Ending.DROPPED ? all.subList(0, all.size() / 2) : all;
    }

    private void writeMessages() {
        int written = request.prefixes.stream()
                        .filter(FakeRequest.Prefix::cacheable)
                        .mapToInt(FakeRequest.Prefix::tokens)
                        .max()
                        .orElse(0)
                - request.cached();
        ObjectNode usage = object("input_tokens", request.tokens() - request.cached() - written, "output_tokens", 1)
                .put("cache_read_input_tokens", request.cached())
                .put("cache_creation_input_tokens", written);
        emit(
                "message_start",
                "message",
                object(
                        "id",
                        "msg_1",
                        "type",
                        "message",
                        "role",
                        "assistant",
                        "model",
                        model(),
                        "content",
                        List.of(),
                        "usage",
                        usage));
        emit("ping");
        int index = 0;
        block(
                index++,
                object("type", "thinking", "thinking", "", "signature", ""),
                "signature_delta",
                "signature",
                request.whole().digest());
        if (!text.isEmpty()) {
            block(index++, object("type", "text", "text", ""), "text_delta", "text", text);
        }
        for (FakeReply.Call call : reply.calls) {
            ObjectNode start = object(
                    "type",
                    "tool_use",
                    "id",
                    newId(),
                    "name",
                    call.name(),
                    "input",
                    object(),
                    "caller",
                    object("type", "direct"));
            block(index++, start, "input_json_delta", "partial_json", call.arguments());
        }
        emit(
                "message_delta",
                "delta",
                object("stop_reason", reason("max_tokens", "tool_use", "end_turn")),
                "usage",
                object("output_tokens", reply.outputTokens()));
        emit("message_stop");
    }

    private void block(int index, ObjectNode start, String deltaType, String field, String content) {
        emit("content_block_start", "index", index, "content_block", start);
        for (String piece : pieces(content)) {
            emit("content_block_delta", "index", index, "delta", object("type", deltaType, field, piece));
        }
        emit("content_block_stop", "index", index);
    }

    private void writeResponses() {
        String serial = String.valueOf(SERIAL.incrementAndGet());
        List<ObjectNode> items = new ArrayList<>();
        items.add(object("type", "reasoning", "id", "rs_" + serial, "summary", List.of(), "encrypted_content", serial));
        if (!text.isEmpty()) {
            List<ObjectNode> content = List.of(object("type", "output_text", "text", text, "annotations", List.of()));
            items.add(object(
                    "type",
                    "message",
                    "id",
                    "msg_" + serial,
                    "role",
                    "assistant",
                    "content",
                    content,
                    "status",
                    "completed"));
        }
        for (FakeReply.Call call : reply.calls) {
            items.add(object("type", "function_call", "id", "fc_" + SERIAL.incrementAndGet(), "call_id", newId())
                    .put("name", call.name())
                    .put("arguments", call.arguments())
                    .put("status", cut ? "incomplete" : "completed"));
        }
        emit("response.created", "response", response("in_progress", List.of()));
        for (int index = 0; index < items.size(); index++) {
            ObjectNode item = items.get(index);
            emit("response.output_item.added", "output_index", index, "item", unfinished(item));
            for (String piece : item.has("content") ? pieces(text) : List.<String>of()) {
                emit(
                        "response.output_text.delta",
                        "output_index",
                        index,
                        "delta",
                        piece,
                        "item_id",
                        item.get("id"),
                        "content_index",
                        0,
                        "logprobs",
                        List.of());
            }
            emit("response.output_item.done", "output_index", index, "item", item);
        }
        ObjectNode usage = object("input_tokens", request.tokens(), "output_tokens", reply.outputTokens())
                .put("total_tokens", request.tokens() + reply.outputTokens())
                .setAll(object(
                        "input_tokens_details",
                        object("cached_tokens", request.cached(), "cache_write_tokens", 0),
                        "output_tokens_details",
                        object("reasoning_tokens", 0)));
        String status = cut ? "incomplete" : "completed";
        ObjectNode response = response(status, items)
                .<ObjectNode>set("usage", usage)
                .set("incomplete_details", cut ? object("reason", "max_output_tokens") : null);
        emit("response." + status, "response", response);
    }

    private ObjectNode response(String status, List<ObjectNode> items) {
        return object("id", "resp_1", "object", "response", "created_at", 1, "model", model(), "status", status)
                .setAll(object(
                        "output", items, "tools", List.of(), "tool_choice", "auto", "parallel_tool_calls", true));
    }

    /** An item as it is announced, before any of its content. */
    private static ObjectNode unfinished(ObjectNode item) {
        ObjectNode start = item.deepCopy().without("encrypted_content");
        if (start.has("content")) {
            start.put("status", "in_progress").putArray("content");
        }
        return start.has("arguments") ? start.put("status", "in_progress").put("arguments", "") : start;
    }

    private String model() {
        return request.body().path("model").asText();
    }

    private void writeChat() {
        events.add(": waiting\n\n");
        delta("role", "assistant", "reasoning_content", "Let me see.");
        pieces(text).forEach(piece -> delta("content", piece));
        for (int index = 0; index < reply.calls.size(); index++) {
            FakeReply.Call call = reply.calls.get(index);
            delta(
                    "tool_calls",
                    List.of(object(
                            "index",
                            index,
                            "id",
                            newId(),
                            "type",
                            "function",
                            "function",
                            object("name", call.name()))));
            for (String piece : pieces(call.arguments())) {
                delta("tool_calls", List.of(object("index", index, "function", object("arguments", piece))));
            }
        }
        data(object(
                "choices",
                List.of(object(
                        "index", 0, "delta", object(), "finish_reason", reason("length", "tool_calls", "stop")))));
        ObjectNode usage = object("prompt_tokens", request.tokens(), "completion_tokens", reply.outputTokens())
                .put("total_tokens", request.tokens() + reply.outputTokens())
                .set("prompt_tokens_details", object("cached_tokens", request.cached()));
        data(object("choices", List.of(), "usage", usage));
        events.add("data: [DONE]\n\n");
    }

    private String reason(String whenCut, String withCalls, String otherwise) {
        if (cut) {
            return whenCut;
        }
        return reply.calls.isEmpty() ? otherwise : withCalls;
    }

    private String newId() {
        return String.format(Locale.ROOT, "fake_%d_%08d", step, SERIAL.incrementAndGet());
    }

    private void emit(String type, Object... fields) {
        ObjectNode event = object(fields).put("type", type);
        if (type.startsWith("response.")) {
            event.put("sequence_number", events.size());
        }
        events.add("event: " + type + "\ndata: " + event + "\n\n");
    }

    private void delta(Object... fields) {
        data(object("choices", List.of(object("index", 0, "delta", object(fields)))));
    }

    private void data(ObjectNode chunk) {
        chunk.setAll(object("id", "chatcmpl-1", "object", "chat.completion.chunk", "created", 1, "model", model()));
        events.add("data: " + chunk + "\n\n");
    }

    private static List<String> pieces(String whole) {
        int middle = whole.offsetByCodePoints(0, whole.codePointCount(0, whole.length()) / 2);
        return List.of(whole.substring(0, middle), whole.substring(middle));
    }

    static ObjectNode object(Object... keysAndValues) {
        ObjectNode object = Json.object();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            object.set((String) keysAndValues[i], Json.MAPPER.valueToTree(keysAndValues[i + 1]));
        }
        return object;
    }
}
