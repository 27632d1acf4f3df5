package dev.troupe.agent.mcp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.support.text.Text;
import java.util.stream.Stream;

/** Turns a tool's result into text. What is not text, such as an image, becomes a line that says what it was. */
final class McpResultText {
    private static final int MAX_LABEL_CHARACTERS = 300;

    private McpResultText() {}

    static String text(JsonNode result) {
        JsonNode content = result.path("content");
        String text = content.valueStream().map(McpResultText::item).collect(joining("\n"));
        // Structured content repeats the text, so it is used only when there is no text.
        if (result.hasNonNull("structuredContent") && content.valueStream().noneMatch(item -> item.has("text"))) {
            text = (result.get("structuredContent") + "\n" + text).strip();
        }
        return text.isBlank() ? "(no output)" : text;
    }

    private static String item(JsonNode item) {
        String type = item.path("type").asText("content");
        JsonNode resource = item.path("resource");
        return switch (type) {
            case "text" -> item.path("text").asText("");
            case "resource_link" -> "[" + label("link", item) + "]";
            case "resource" ->
                resource.hasNonNull("text")
                        ? "[" + label(type, resource) + "]\n"
                                + resource.get("text").asText()
                        : "[" + label(type, resource) + ", not shown]";
            default -> "[" + label(type, item) + ", not shown]";
        };
    }

    private static String label(String type, JsonNode item) {
        String base64 = item.path(item.has("blob") ? "blob" : "data").asText("");
        String size = base64.isEmpty() ? "" : Text.count(base64.replace("=", "").length() * 3L / 4, "byte");
        Stream<String> facts =
                Stream.of("name", "uri", "mimeType").map(key -> item.path(key).asText(""));
        return Text.line(
                Stream.concat(Stream.of(type), Stream.concat(facts, Stream.of(size)))
                        .filter(fact -> !fact.isEmpty())
                        .collect(joining(", ")),
                MAX_LABEL_CHARACTERS);
    }
}
