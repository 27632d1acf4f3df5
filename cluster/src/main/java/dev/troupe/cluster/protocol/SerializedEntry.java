package dev.troupe.cluster.protocol;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.troupe.config.settings.Secrets;
import dev.troupe.state.event.EventKinds;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.support.io.Json;
import java.io.UncheckedIOException;

/**
 * A journal entry as it crosses a link. Its event stays the JSON text that the journal's own mapper wrote, so text from
 * a model that cannot be decoded fails only one request, and never the whole link.
 */
public record SerializedEntry(long seq, long time, String agent, String kind, String data) {
    public static SerializedEntry of(JournalEntry entry) {
        try {
            return new SerializedEntry(
                    entry.seq(),
                    entry.time(),
                    requireNonNullElse(entry.agent(), ""),
                    entry.kind(),
                    Json.MAPPER.writeValueAsString(entry.event()));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Redacts the entry again on the coordinator, because a node knows only some of the coordinator's secrets. */
    public SerializedEntry redacted(Secrets secrets) {
        return new SerializedEntry(seq, time, agent, kind, secrets.redact(data));
    }

    public JournalEntry entry() {
        try {
            return new JournalEntry(
                    seq,
                    time,
                    agent.isEmpty() ? null : agent,
                    Json.MAPPER.readValue(data, requireNonNull(EventKinds.typeOf(kind))));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
