package dev.troupe.agent.model;

import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Usage;
import org.jspecify.annotations.Nullable;

/** How one attempt at a model call ended. */
public sealed interface ModelOutcome {
    record Answered(Reply reply) implements ModelOutcome {}

    /**
     * @param message tells a person the cause and, where there is one, the cure. It never holds a key.
     * @param retryAfterMillis the wait that the provider asked for, or 0
     * @param usage what the provider reported for the call, or null if it reported nothing
     */
    record Failed(
            Fault fault,
            String message,
            long retryAfterMillis,
            @Nullable Usage usage) implements ModelOutcome {
        public Failed(Fault fault, String message, long retryAfterMillis) {
            this(fault, message, retryAfterMillis, null);
        }

        public Failed withUsage(@Nullable Usage reported) {
            return new Failed(fault, message, retryAfterMillis, reported);
        }
    }

    /** What a caller can do about a failure. */
    enum Fault {
        /** An outage, a cut or silent stream, an overload or a rate limit: the same request may work later. */
        PASSING,
        /** No money, a refused key or an unknown model: no request will work until a person acts. */
        ACCOUNT,
        /** The request is too large for the model. */
        OVERFLOW,
        /** The server could not read a call that the model wrote. */
        GARBLED,
        /** The reasoning of earlier replies belongs to another prompt. The request may work without it. */
        STALE_REASONING,
        /** The provider will never accept this request. */
        REJECTED
    }
}
