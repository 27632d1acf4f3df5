package dev.troupe.state.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One complete reply of a model.
 *
 * @param model the model that replied, as {@code provider/id}
 * @param replay the provider's own blocks, reasoning included, which are sent back unchanged to the same model
 */
public record Reply(
        String model,
        String text,
        List<ToolCall> calls,
        Stop stop,
        Usage usage,
        @Nullable JsonNode replay) {
    /** Why the model stopped. */
    public enum Stop {
        /** The model finished its reply, with or without tool calls. */
        COMPLETE,
        /**
         * The output cap or the context window cut the reply short, or the model repeated itself and was stopped. The
         * reply's tool calls must not run.
         */
        CUT,
        /**
         * The reply holds a tool call that cannot be parsed, or that may only be quoted. It counts neither as a report
         * nor as a call.
         */
        GARBLED,
        /** The model or a filter declined. The text says why, and there are no calls. */
        REFUSED
    }
}
