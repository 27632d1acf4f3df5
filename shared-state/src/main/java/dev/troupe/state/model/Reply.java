package dev.troupe.state.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One whole answer of a model.
 *
 * @param model who answered, as {@code provider/id}
 * @param replay the provider's own blocks, reasoning included, which go back verbatim to the same model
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
        /** It finished, with or without calls. */
        COMPLETE,
        /** The output cap or the window cut it short, or it looped and was stopped. Its calls must not run. */
        CUT,
        /** It tried to make a call that cannot be read, or that may be a quotation. It is no report, and has no calls. */
        GARBLED,
        /** The model or a filter declined. The text says why, and there are no calls. */
        REFUSED
    }
}
