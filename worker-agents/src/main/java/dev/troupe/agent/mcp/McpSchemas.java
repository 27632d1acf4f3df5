package dev.troupe.agent.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Rewrites a tool's schema into what every provider accepts: JSON Schema 2020-12, with a plain object at the root.
 * The result may allow more than the original did. The server still checks each call.
 */
final class McpSchemas {
    private static final int MAX_MERGES = 100;
    private static final List<String> LISTS = List.of("allOf", "anyOf", "oneOf", "prefixItems");
    private static final List<String> MAPS =
            List.of("properties", "patternProperties", "dependentSchemas", "$defs", "definitions");
    private static final List<String> SINGLES = List.of(
            "items",
            "additionalProperties",
            "not",
            "if",
            "then",
            "else",
            "contains",
            "propertyNames",
            "unevaluatedProperties",
            "unevaluatedItems");

    /** The standard keywords, without those that only identify a schema. Some providers refuse any other. */
    private static final Set<String> KEYWORDS = Set.of("""
            $ref $defs definitions type enum const title description default examples deprecated readOnly writeOnly
            allOf anyOf oneOf not if then else properties patternProperties additionalProperties propertyNames required
            dependentRequired dependentSchemas unevaluatedProperties minProperties maxProperties
            items prefixItems contains minContains maxContains minItems maxItems uniqueItems unevaluatedItems
            minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
            minLength maxLength pattern format contentEncoding contentMediaType""".split("\\s+"));

    private final JsonNode original;
    private final ObjectNode properties = Json.object();
    private int merges;

    private McpSchemas(JsonNode original) {
        this.original = original;
    }

    static ObjectNode portable(JsonNode schema) {
        McpSchemas flat = new McpSchemas(schema);
        Set<String> required = flat.merge(schema);
        ObjectNode root = Json.object().put("type", "object");
        root.set("properties", flat.properties.deepCopy());
        required.removeIf(name -> !flat.properties.has(name));
        if (!required.isEmpty()) {
            required.forEach(root.putArray("required")::add);
        }
        for (String kept : List.of("additionalProperties", "$defs", "definitions")) {
            if (schema.has(kept)) {
                root.set(kept, schema.get(kept).deepCopy());
            }
        }
        walk(root, McpSchemas::modernise);
        return root;
    }

    static void dropProse(ObjectNode schema) {
        walk(schema, part -> part.remove(List.of("description", "title", "examples")));
    }

    /** Gathers the properties of a schema and of its branches, and returns those that every call needs. */
    private Set<String> merge(JsonNode schema) {
        Set<String> required = new LinkedHashSet<>();
        if (++merges > MAX_MERGES) {
            return required;
        }
        schema.path("properties").properties().forEach(property -> add(property.getKey(), property.getValue()));
        schema.path("required").forEach(name -> required.add(name.asText()));
        String reference = schema.path("$ref").asText();
        if (reference.startsWith("#/")) {
            required.addAll(merge(original.at(reference.substring(1))));
        }
        schema.path("allOf").forEach(part -> required.addAll(merge(part)));
        for (String choice : List.of("anyOf", "oneOf")) {
            List<Set<String>> branches =
                    schema.path(choice).valueStream().map(this::merge).toList();
            if (!branches.isEmpty()) {
                branches.get(0).stream()
                        .filter(name -> branches.stream().allMatch(branch -> branch.contains(name)))
                        .forEach(required::add);
            }
        }
        return required;
    }

    /** Branches often differ in the values of one property, so the merged property must allow each branch's form. */
    private void add(String name, JsonNode schema) {
        JsonNode known = properties.get(name);
        if (known == null) {
            properties.set(name, schema);
        } else if (!known.equals(schema)) {
            ObjectNode either = Json.object();
            ArrayNode forms = either.putArray("anyOf");
            if (known.size() == 1 && known.has("anyOf")) {
                known.get("anyOf").forEach(forms::add);
            } else {
                forms.add(known);
            }
            forms.add(schema);
            properties.set(name, either);
        }
    }

    /**
     * Drops unknown keywords, and mends what older drafts allowed. OpenAI also refuses an array with no {@code
     * items}.
     */
    private static void modernise(ObjectNode schema) {
        schema.retain(KEYWORDS);
        for (String keyword : List.of("required", "exclusiveMinimum", "exclusiveMaximum")) {
            if (schema.path(keyword).isBoolean() || schema.path(keyword).isNull()) {
                schema.remove(keyword);
            }
        }
        if (schema.path("items").isArray()) {
            schema.set("prefixItems", schema.remove("items"));
        }
        JsonNode type = schema.path("type");
        boolean array = type.asText().equals("array")
                || type.valueStream().anyMatch(one -> one.asText().equals("array"));
        if (array && !schema.has("items")) {
            schema.putObject("items");
        }
    }

    /**
     * Visits only the nodes that are schemas, since a property may be called "description" and a default may look
     * like a schema.
     */
    private static void walk(JsonNode node, Consumer<ObjectNode> visitor) {
        if (node instanceof ObjectNode schema) {
            visitor.accept(schema);
            LISTS.forEach(keyword -> schema.path(keyword).forEach(part -> walk(part, visitor)));
            MAPS.forEach(keyword -> schema.path(keyword).forEach(part -> walk(part, visitor)));
            SINGLES.forEach(keyword -> walk(schema.path(keyword), visitor));
        }
    }
}
