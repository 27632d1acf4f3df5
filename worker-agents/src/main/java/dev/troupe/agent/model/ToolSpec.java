package dev.troupe.agent.model;

import com.fasterxml.jackson.databind.JsonNode;

/** A tool as the model sees it. {@code parameters} is the JSON Schema of an object. */
public record ToolSpec(String name, String description, JsonNode parameters) {}
