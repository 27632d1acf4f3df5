package dev.troupe.agent.model;

import dev.troupe.state.model.Reply;

/** One item of a conversation, in no provider's format. Each call is followed by its result before any other turn. */
public sealed interface Turn {
    record User(String text) implements Turn {}

    /** @param rewritten whether anything before this reply has changed since it was made, so that Claude would refuse its thinking */
    record Assistant(Reply reply, boolean rewritten) implements Turn {}

    record Result(String callId, String text, boolean error) implements Turn {}
}
