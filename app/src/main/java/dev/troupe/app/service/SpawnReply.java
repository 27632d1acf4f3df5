package dev.troupe.app.service;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.support.io.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link SpawnRequest}. It is one line with a prefix, because the JVM may print lines of its own.
 *
 * @param run null if the request was refused
 * @param messages the notices for the user, or the reason for the refusal
 */
public record SpawnReply(@Nullable String run, String messages) {
    private static final String MARK = "troupe-receipt ";

    public String line() {
        return "\n" + MARK + Json.object().put("run", run).put("said", messages) + "\n";
    }

    static Optional<SpawnReply> parse(String line) {
        if (!line.startsWith(MARK)) {
            return Optional.empty();
        }
        JsonNode json = Json.parse(line.substring(MARK.length()));
        return Optional.of(
                new SpawnReply(json.path("run").textValue(), json.path("said").asText()));
    }
}
