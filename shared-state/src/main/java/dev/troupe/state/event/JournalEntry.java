package dev.troupe.state.event;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event in the journal.
 *
 * @param seq the entry's position, counted from 1 with no gaps
 * @param time milliseconds since the epoch
 */
public record JournalEntry(long seq, long time, @Nullable String agent, Event event) {
    public String kind() {
        return EventKinds.of(event);
    }

    /** The form that {@code journal --json} prints. */
    public ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("seq", seq)
                .put("time", Instant.ofEpochMilli(time).toString())
                .put("agent", agent)
                .put("kind", kind());
        return json.set("data", Json.MAPPER.valueToTree(event));
    }
}
