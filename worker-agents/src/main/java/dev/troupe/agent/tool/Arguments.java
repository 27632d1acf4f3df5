package dev.troupe.agent.tool;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** The arguments of a call, which have been checked against the tool's schema. An absent one reads as empty or 0. */
public record Arguments(JsonNode json) {
    String text(String name) {
        return json.path(name).asText();
    }

    int number(String name) {
        return (int) Math.ceil(json.path(name).asDouble());
    }

    boolean flag(String name) {
        return json.path(name).asBoolean();
    }

    /** One string counts as a list of one. */
    List<String> texts(String name) {
        JsonNode given = json.path(name);
        return given.isTextual()
                ? List.of(given.asText())
                : given.valueStream().map(JsonNode::asText).toList();
    }

    /** The argument {@code path} as this machine spells it, or "" if none was given. */
    String optionalPath(ToolContext context) {
        return json.hasNonNull("path") && !text("path").isBlank() ? context.localPath(text("path")) : "";
    }
}
