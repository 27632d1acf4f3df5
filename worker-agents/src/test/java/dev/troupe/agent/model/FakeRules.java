package dev.troupe.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.config.models.Provider;
import dev.troupe.support.io.Hashes;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** Reads a request as a strict provider does, and throws IllegalArgumentException where one would answer 400. */
final class FakeRules {
    private static final int MAX_MARKERS = 4;

    private final FakeRequest request;
    private final JsonNode body;
    private final Set<String> ids = new HashSet<>();
    private final Set<String> waiting = new LinkedHashSet<>();

    private FakeRules(FakeRequest request) {
        this.request = request;
        this.body = request.body();
    }

    static FakeRequest read(Provider.Protocol protocol, String agent, JsonNode body) {
        FakeRules rules = new FakeRules(new FakeRequest(protocol, agent, body));
        check(body.path("stream").asBoolean(), "the request must stream");
        check(!body.has("temperature") && !body.has("tool_choice"), "unsupported parameter");
        switch (protocol) {
            case MESSAGES -> rules.readMessages();
            case RESPONSES -> rules.readResponses();
            case CHAT -> rules.readChat();
        }
        rules.checkAnswered();
        return rules.request;
    }

    private void readMessages() {
        check(body.path("max_tokens").asInt() > 0, "max_tokens is required");
        body.path("tools").forEach(tool -> addTool(tool, tool));
        for (JsonNode block : body.path("system")) {
            addText("system", block.path("text").asText());
            extend(block);
        }
        String role = "";
        for (JsonNode message : body.path("messages")) {
            role = message.path("role").asText();
            JsonNode content = message.path("content");
            check(!content.isEmpty(), "a message has no content");
            check(!content.get(content.size() - 1).has("signature"), "a message ends in thinking");
            if (role.equals("assistant")) {
                checkAnswered();
            }
            for (JsonNode block : content) {
                readBlock(role, block);
                extend(block);
            }
        }
        check(role.equals("user"), "the last message must be the user's");
        check(
                request.prefixes.stream().filter(FakeRequest.Prefix::cacheable).count() <= MAX_MARKERS,
                "too many cache markers");
    }

    private void readBlock(String role, JsonNode block) {
        switch (block.path("type").asText()) {
            case "thinking" -> {
                check(
                        block.path("signature").asText().equals(request.whole().digest()),
                        "thinking is bound to a different conversation");
                request.reasoningEchoed++;
            }
            case "tool_use" ->
                addCall(
                        block.path("id"),
                        block.path("name"),
                        block.path("input").toString());
            case "tool_result" -> addResult(block.path("tool_use_id"), block.path("content"));
            default -> addText(role, block.path("text").asText());
        }
    }

    private void readResponses() {
        check(!body.path("store").asBoolean(true), "store must be false");
        check(body.path("max_output_tokens").asInt() >= 16, "max_output_tokens is below 16");
        body.path("tools").forEach(tool -> addTool(tool, tool));
        if (body.has("instructions")) {
            addText("system", body.path("instructions").asText());
            extend(body.path("instructions"));
        }
        JsonNode input = body.path("input");
        check(!input.isEmpty(), "the input is empty");
        boolean reasoned = false;
        for (int i = 0; i < input.size(); i++) {
            JsonNode item = input.get(i);
            String type = item.path("type").asText();
            reasoned = type.equals("reasoning") || (reasoned && isOutput(item));
            check(reasoned || !item.has("id"), "an item's id came without its reasoning");
            switch (type) {
                case "reasoning" -> {
                    check(item.hasNonNull("encrypted_content"), "items are not persisted");
                    check(isOutput(input.path(i + 1)), "reasoning came without its following item");
                    request.reasoningEchoed++;
                }
                case "function_call" ->
                    addCall(
                            item.path("call_id"),
                            item.path("name"),
                            item.path("arguments").asText());
                // The server takes its own message back as it was, blank or not.
                case "message" -> {
                    String role = item.path("role").asText().replace("developer", "system");
                    if (item.has("id")) {
                        request.parts.add(new FakeRequest.Part(role, textOf(item.path("content"))));
                    } else {
                        addText(role, textOf(item.path("content")));
                    }
                }
                case "function_call_output" -> addResult(item.path("call_id"), item.path("output"));
                default -> throw new IllegalArgumentException("an input item has no known type: " + item);
            }
            extend(item);
        }
    }

    private void readChat() {
        body.path("tools").forEach(tool -> addTool(tool, tool.path("function")));
        check(!body.path("messages").isEmpty(), "there are no messages");
        for (JsonNode message : body.path("messages")) {
            String role = message.path("role").asText();
            if (role.equals("tool")) {
                addResult(message.path("tool_call_id"), message.path("content"));
            } else {
                checkAnswered();
                if (message.hasNonNull("content") || message.path("tool_calls").isEmpty()) {
                    addText(role, textOf(message.path("content")));
                }
            }
            for (JsonNode call : message.path("tool_calls")) {
                JsonNode function = call.path("function");
                addCall(
                        call.path("id"),
                        function.path("name"),
                        function.path("arguments").asText());
            }
            request.reasoningEchoed +=
                    message.path("reasoning_content").asText().isEmpty() ? 0 : 1;
            extend(message);
        }
    }

    private void addTool(JsonNode tool, JsonNode named) {
        request.tools.add(named.path("name").asText());
        extend(tool);
    }

    private void addText(String role, String text) {
        check(!text.isBlank(), "a text is blank");
        if (!role.equals("assistant")) {
            checkAnswered();
        }
        request.parts.add(new FakeRequest.Part(role, text));
    }

    private void addCall(JsonNode id, JsonNode name, String arguments) {
        check(
                id.asText().matches("[\\w-]{1,40}") && ids.add(id.asText()),
                "a call's id is illegal or used twice: " + id);
        check(name.asText().matches("[\\w-]{1,64}"), "a call's name is illegal");
        check(LenientJson.parse(arguments).isObject(), "a call's arguments are not a JSON object");
        waiting.add(id.asText());
        request.parts.add(new FakeRequest.Part("assistant", id.asText() + " " + name.asText() + " " + arguments));
    }

    private void addResult(JsonNode id, JsonNode content) {
        check(waiting.remove(id.asText()), "a result answers no call: " + id);
        check(!textOf(content).isEmpty(), "a result is empty");
        request.parts.add(new FakeRequest.Part("result", textOf(content)));
    }

    /** A cache marker is no part of the prefix, so it may move. Only Anthropic needs one. */
    private void extend(JsonNode block) {
        String text = (block.isObject() ? LenientJson.copy(block).without("cache_control") : block).toString();
        check(UTF_8.newEncoder().canEncode(text), "the body holds an unpaired surrogate");
        FakeRequest.Prefix before = request.whole();
        request.prefixes.add(new FakeRequest.Prefix(
                Hashes.sha256((before.digest() + text).getBytes(UTF_8)),
                before.tokens() + text.getBytes(UTF_8).length / 4,
                request.protocol != Provider.Protocol.MESSAGES || block.has("cache_control")));
    }

    private void checkAnswered() {
        check(waiting.isEmpty(), "calls lack their results: " + waiting);
    }

    private static boolean isOutput(JsonNode item) {
        return item.path("type").asText().equals("function_call")
                || item.path("role").asText().equals("assistant");
    }

    private static String textOf(JsonNode content) {
        return content.isArray() ? String.join("\n", content.findValuesAsText("text")) : content.asText("");
    }

    private static void check(boolean condition, String complaint) {
        if (!condition) {
            throw new IllegalArgumentException(complaint);
        }
    }
}
