package dev.troupe.agent.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.model.ToolSpec;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A server's tool as agents see it.
 *
 * @param tool the server's own name for it
 * @param argumentNames the server's own name for each argument
 */
record McpToolDefinition(
        String server, String tool, AgentRules.ExternalTool offered, Map<String, String> argumentNames) {
    static final int MAX_NAME_CHARACTERS = 64;
    static final int MAX_DESCRIPTION_CHARACTERS = 1_000;
    static final int MAX_SCHEMA_CHARACTERS = 8_000;
    private static final int HASH_CHARACTERS = 8;

    /** @param taken tells whether another tool already has a name */
    static McpToolDefinition of(String server, JsonNode listed, Predicate<String> taken) {
        String tool = listed.path("name").asText();
        ObjectNode schema = McpSchemas.portable(listed.path("inputSchema"));
        if (schema.toString().length() > MAX_SCHEMA_CHARACTERS) {
            McpSchemas.dropProse(schema);
        }
        Map<String, String> argumentNames = renameArguments(schema);
        String description = listed.path("description").asText("").strip();
        ToolSpec spec = new ToolSpec(
                safeName(server + "__" + tool, "[^A-Za-z0-9_-]", taken),
                Text.clip(
                        description.isEmpty() ? "A tool of the server " + server + "." : description,
                        MAX_DESCRIPTION_CHARACTERS),
                schema);
        boolean readOnly = listed.path("annotations").path("readOnlyHint").booleanValue();
        return new McpToolDefinition(server, tool, new AgentRules.ExternalTool(spec, readOnly), argumentNames);
    }

    /** Arguments are renamed too, because Anthropic restricts their names much as it restricts those of tools. */
    private static Map<String, String> renameArguments(ObjectNode schema) {
        Map<String, String> own = new LinkedHashMap<>();
        Map<String, String> safe = new LinkedHashMap<>();
        JsonNode given = schema.path("properties");
        ObjectNode renamed = schema.putObject("properties");
        given.properties().forEach(property -> {
            String name = safeName(
                    property.getKey(),
                    "[^A-Za-z0-9_.-]",
                    other -> own.containsKey(other) || (!other.equals(property.getKey()) && given.has(other)));
            own.put(name, property.getKey());
            safe.put(property.getKey(), name);
            renamed.set(name, property.getValue());
        });
        JsonNode required = schema.path("required");
        if (required.isArray()) {
            required.valueStream().map(name -> safe.get(name.asText())).forEach(schema.putArray("required")::add);
        }
        return own;
    }

    private static String safeName(String name, String forbidden, Predicate<String> taken) {
        String safe = name.replaceAll(forbidden, "_");
        String start = safe.substring(0, Math.min(safe.length(), MAX_NAME_CHARACTERS - HASH_CHARACTERS - 1));
        for (int salt = 0; safe.isEmpty() || safe.length() > MAX_NAME_CHARACTERS || taken.test(safe); salt++) {
            safe = start + "_" + Hashes.shortOf(salt + name, HASH_CHARACTERS);
        }
        return safe;
    }

    ToolSpec spec() {
        return offered.spec();
    }

    int characters() {
        return spec().name().length()
                + spec().description().length()
                + spec().parameters().toString().length();
    }

    /** Gives a model's arguments the names that the server knows them by. */
    JsonNode translate(JsonNode arguments) {
        ObjectNode own = Json.object();
        arguments
                .properties()
                .forEach(argument ->
                        own.set(argumentNames.getOrDefault(argument.getKey(), argument.getKey()), argument.getValue()));
        return own;
    }
}
