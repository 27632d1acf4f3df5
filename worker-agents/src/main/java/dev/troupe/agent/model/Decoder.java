package dev.troupe.agent.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.state.model.Reply;

/** Builds one reply from one protocol's events. Each method may throw {@link BadReply}. */
public interface Decoder {
    /** Takes an event, and says whether it was the last. */
    boolean event(JsonNode event);

    /** Takes the answer of a server that did not stream. */
    void whole(JsonNode answer);

    /** Takes a {@code usage} object. A server may send one with an error too. */
    void readUsage(JsonNode usage);

    /** Takes an event that holds an error, and says whether it was the last. The reply fails now or at its end. */
    default boolean error(JsonNode event) {
        readUsage(event.path("usage"));
        throw new BadReply(event);
    }

    /** Is told of {@code [DONE]}. Only in Chat Completions does that prove that the reply is whole. */
    default void done() {}

    /** Returns the reply, once nothing more will come. It throws unless the server said that it had finished. */
    Reply finish();
}
