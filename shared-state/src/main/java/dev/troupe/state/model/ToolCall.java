package dev.troupe.state.model;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * A call that a model made.
 *
 * @param id unique within its conversation
 * @param arguments always an object; empty if the model's text was not one
 * @param malformed the start of the model's text if it was not a JSON object, else null
 */
public record ToolCall(
        String id,
        String name,
        JsonNode arguments,
        @Nullable String malformed) {}
