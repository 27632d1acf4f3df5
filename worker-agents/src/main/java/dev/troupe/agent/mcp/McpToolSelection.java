package dev.troupe.agent.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.support.text.Text;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.json.schema.jackson2.DefaultJsonSchemaValidator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Chooses the tools that agents get. Each one is sent with every request, and one bad schema would fail them all. */
final class McpToolSelection {
    static final int MAX_TOOLS = 64;
    static final int MAX_CHARACTERS = 48_000;
    private static final TypeRef<Map<String, Object>> MAP = new TypeRef<>() {};

    private final JsonSchemaValidator validator = new DefaultJsonSchemaValidator();
    private final Map<String, McpToolDefinition> chosen = new TreeMap<>();
    /** The tools that were left out, grouped by the reason. */
    private final Map<String, List<String>> leftOut = new TreeMap<>();

    private long charactersLeft;

    private McpToolSelection(long characters) {
        this.charactersLeft = characters;
    }

    /**
     * The servers take turns, so that a large one leaves room for the rest.
     *
     * @param listed each server's tools
     * @param contextTokens the size of an agent's context. The tools get one character per token, which is about a quarter of it.
     * @return the chosen tools, keyed and sorted by the name that agents see
     */
    static Map<String, McpToolDefinition> choose(
            Map<String, List<JsonNode>> listed, long contextTokens, Consumer<String> warning) {
        McpToolSelection offers = new McpToolSelection(Math.min(MAX_CHARACTERS, contextTokens));
        Map<String, Deque<JsonNode>> queues = new LinkedHashMap<>();
        listed.forEach((server, tools) -> queues.put(server, inOrder(tools)));
        while (queues.values().stream().anyMatch(queue -> !queue.isEmpty())) {
            queues.forEach((server, queue) -> {
                if (!queue.isEmpty()) {
                    offers.consider(server, queue.remove());
                }
            });
        }
        offers.leftOut.forEach((reason, tools) ->
                warning.accept("agents do not get these MCP tools: " + Text.some(tools, 5) + ". " + reason));
        return offers.chosen;
    }

    /**
     * Sorts by name, so the server's order does not matter. Names that are valid already go first, so that none of
     * them is renamed.
     */
    private static Deque<JsonNode> inOrder(List<JsonNode> tools) {
        Map<String, JsonNode> byName =
                new TreeMap<>(Comparator.<String, Boolean>comparing(name -> !name.matches("[\\w-]+"))
                        .thenComparing(Comparator.naturalOrder()));
        tools.stream()
                .filter(tool -> !tool.path("name").asText("").isEmpty())
                .forEach(tool -> byName.putIfAbsent(tool.path("name").asText(), tool));
        return new ArrayDeque<>(byName.values());
    }

    private void consider(String server, JsonNode tool) {
        McpToolDefinition offer = McpToolDefinition.of(server, tool, chosen::containsKey);
        JsonNode schema = offer.spec().parameters();
        if (tool.at("/execution/taskSupport").asText().equals("required")) {
            leaveOut(offer, "They can be called only as MCP tasks, which Troupe does not support.");
        } else if (schema.toString().length() > McpToolDefinition.MAX_SCHEMA_CHARACTERS) {
            leaveOut(
                    offer,
                    "A schema may have " + Text.count(McpToolDefinition.MAX_SCHEMA_CHARACTERS, "character") + ".");
        } else if (chosen.size() == MAX_TOOLS || offer.characters() > charactersLeft) {
            leaveOut(
                    offer, "There is no room for them in a request. Configure fewer servers, or have them offer less.");
        } else if (!refersOnlyToItself(schema)
                || !validator
                        .validateSchema(JsonRpcStream.MAPPER.convertValue(schema, MAP))
                        .valid()) {
            leaveOut(offer, "Their schemas are not valid JSON Schema, or refer to something outside themselves.");
        } else {
            chosen.put(offer.spec().name(), offer);
            charactersLeft -= offer.characters();
        }
    }

    private static boolean refersOnlyToItself(JsonNode schema) {
        return schema.findValues("$ref").stream()
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .allMatch(target -> target.equals("#")
                        || (target.startsWith("#/")
                                && !schema.at(target.substring(1)).isMissingNode()));
    }

    private void leaveOut(McpToolDefinition offer, String reason) {
        leftOut.computeIfAbsent(reason, key -> new ArrayList<>())
                .add(offer.spec().name());
    }
}
