package dev.troupe.app.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.Locale;

/** Holds answers against the OpenAPI document. It is stricter than JSON Schema: a field that is not described fails. */
record Contract(JsonNode document) {
    void check(String method, String path, int status, JsonNode answer) {
        JsonNode response = status != 200
                ? document.at("/components/responses/Error")
                : document.path("paths").properties().stream()
                        .filter(route -> path.matches(route.getKey().replaceAll("\\{\\w+}", "[^/]+")))
                        .findFirst()
                        .orElseThrow()
                        .getValue()
                        .at("/" + method.toLowerCase(Locale.ROOT) + "/responses/200");
        JsonNode schema = response.at("/content/application~1json/schema");
        assertThat(schema.isObject()).as("the schema of %s %s", method, path).isTrue();
        check(path, schema, answer);
    }

    JsonNode resolved(JsonNode node) {
        JsonNode target =
                node.has("$ref") ? document.at(node.get("$ref").asText().substring(1)) : node;
        assertThat(target.isMissingNode()).as("%s", node).isFalse();
        return target;
    }

    private void check(String place, JsonNode reference, JsonNode value) {
        JsonNode schema = resolved(reference);
        if (schema.has("enum")) {
            assertThat(schema.get("enum").valueStream()).as(place).contains(value);
        }
        if (schema.has("type")) {
            assertThat(schema.get("type").toString()).as(place).containsPattern(typeOf(value));
        }
        if (value.isArray()) {
            value.forEach(item -> check(place + "[]", schema.get("items"), item));
        } else if (value.isObject()) {
            checkFields(place, schema, value);
        }
    }

    private void checkFields(String place, JsonNode schema, JsonNode value) {
        ObjectNode fields = Json.object();
        for (JsonNode part : schema.has("allOf") ? schema.get("allOf") : List.of(schema)) {
            resolved(part).path("properties").forEachEntry(fields::set);
            resolved(part)
                    .path("required")
                    .forEach(name -> assertThat(value.has(name.asText()))
                            .as("%s.%s", place, name)
                            .isTrue());
        }
        if (!fields.isEmpty() || schema.has("additionalProperties")) {
            value.forEachEntry((name, field) -> {
                JsonNode described = fields.has(name) ? fields.get(name) : schema.get("additionalProperties");
                assertThat((Object) described)
                        .as("the description of %s.%s", place, name)
                        .isNotNull();
                check(place + "." + name, described, field);
            });
        }
    }

    private static String typeOf(JsonNode value) {
        return value.isIntegralNumber()
                ? "integer|number"
                : value.getNodeType().name().toLowerCase(Locale.ROOT);
    }
}
