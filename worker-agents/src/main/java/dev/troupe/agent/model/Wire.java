package dev.troupe.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.config.Json;
import java.io.UncheckedIOException;

/** JSON as it comes from and goes to a server, which may put anything in any field. */
final class Wire {
    /** Far below the depth that Jackson refuses to write, so whatever was read can be stored and sent back. */
    static final int MOST_DEPTH = 100;

    private static final ObjectReader READER = Json.MAPPER
            .reader()
            .with(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MOST_DEPTH)
                            .build())
                    .build());

    private Wire() {}

    /** The value, or a missing node if the text is not exactly one JSON value. */
    static JsonNode parse(String text) {
        try {
            return READER.readTree(text);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }

    /** Going through a string turns each unpaired surrogate, which providers refuse, into a question mark. */
    static byte[] bytes(JsonNode body) {
        return write(Json.MAPPER.writer(), body).getBytes(UTF_8);
    }

    static String write(ObjectWriter writer, JsonNode value) {
        try {
            return writer.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The field if it is a string, else "". */
    static String text(JsonNode parent, String field) {
        JsonNode value = parent.path(field);
        return value.isTextual() ? value.textValue() : "";
    }

    static ObjectNode typed(String type) {
        return Json.object().put("type", type);
    }

    /** A copy that shares its children with the original. It is empty if the original is not an object. */
    static ObjectNode copy(JsonNode original) {
        ObjectNode copy = Json.object();
        if (original instanceof ObjectNode fields) {
            copy.setAll(fields);
        }
        return copy;
    }
}
