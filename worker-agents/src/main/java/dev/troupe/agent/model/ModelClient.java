package dev.troupe.agent.model;

import java.util.concurrent.CompletableFuture;

/** Makes one attempt at a model call. Retries are the caller's decision. */
public interface ModelClient {
    /** Returns at once and holds no thread while it waits. Cancelling the future closes the connection. */
    CompletableFuture<ModelOutcome> send(ModelRequest request, Listener listener);

    /** Hears a reply as it streams, on the client's thread. It must not block. */
    interface Listener {
        /** The reply has begun, so its prompt is now in the provider's cache. */
        default void started() {}

        default void text(String piece) {}
    }
}
