package dev.troupe.agent.model;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;

/** JSON as it comes from and goes to a server, which may put anything in any field. */
public final class LenientJson {
    /** This is far below the depth that Jackson refuses to write, so whatever was read can be stored and sent back. */
    public static final int MAX_DEPTH = 100;

    private static final ObjectReader READER = Json.MAPPER
            .reader()
            .with(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .build());

    private LenientJson() {}

    /** The value, or a missing node if the text is not exactly one JSON value. */
    public static JsonNode parse(String text) {
        try {
            return READER.readTree(text);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }

    /** The field if it is a string, else "". */
    public static String text(JsonNode parent, String field) {
        JsonNode value = parent.path(field);
        return value.isTextual() ? value.textValue() : "";
    }

    public static ObjectNode typed(String type) {
        return Json.object().put("type", type);
    }

    /** A copy that shares its children with the original. It is empty if the original is not an object. */
    public static ObjectNode copy(JsonNode original) {
        ObjectNode copy = Json.object();
        if (original instanceof ObjectNode fields) {
            copy.setAll(fields);
        }
        return copy;
    }
}
