package dev.troupe.coordinator.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.troupe.config.Json;
import dev.troupe.config.Secrets;
import dev.troupe.state.Entry;
import dev.troupe.state.Kinds;
import java.io.UncheckedIOException;

/**
 * An entry on its way. Its event stays the JSON text that the journal's own mapper wrote, so whatever a model put in it
 * can fail one request and never the link.
 */
record WireEntry(long seq, long time, String agent, String kind, String data) {
    static WireEntry of(Entry entry) {
        try {
            return new WireEntry(
                    entry.seq(),
                    entry.time(),
                    requireNonNullElse(entry.agent(), ""),
                    entry.kind(),
                    Json.MAPPER.writeValueAsString(entry.event()));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A node knows only those of the coordinator's secrets that it was sent. */
    WireEntry redacted(Secrets secrets) {
        return new WireEntry(seq, time, agent, kind, secrets.redact(data));
    }

    Entry entry() {
        try {
            return new Entry(
                    seq,
                    time,
                    agent.isEmpty() ? null : agent,
                    Json.MAPPER.readValue(data, requireNonNull(Kinds.typeOf(kind))));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
