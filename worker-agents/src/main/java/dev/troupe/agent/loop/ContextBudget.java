package dev.troupe.agent.loop;

import dev.troupe.agent.context.TokenEstimator;
import dev.troupe.config.models.ModelInfo;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** How much an agent's requests may hold, and so how much of any output it is shown. */
final class ContextBudget {
    static final int MAX_RESULT_BYTES = 32_000;
    private static final int MIN_RESULT_BYTES = 700;
    private static final int MAX_FIRST_OUTPUT_TOKENS = 32_000;
    /** How far the cap may be raised for a model whose own limit is unknown. */
    private static final int MAX_GUESSED_OUTPUT_TOKENS = 65_536;
    /** A user's output cap must leave this much, or half the window, for the prompt. */
    private static final int MIN_PROMPT_TOKENS = 16_000;

    private final @Nullable String model;
    private final ModelInfo info;
    private final long window;
    private final long contextTokens;
    private final int capDoublings;

    ContextBudget(AgentState state, AgentRules rules, FeedSnapshot feed) {
        this.model = state.assignment.model() == null ? rules.model() : state.assignment.model();
        this.info = model == null
                ? new ModelInfo(0, ModelInfo.DEFAULT_OUTPUT_TOKENS, null)
                : rules.catalogue().apply(model);
        this.window = LongStream.of(info.window(), state.window, model == null ? 0 : feed.window(model))
                .filter(size -> size > 0)
                .min()
                .orElse(0);
        this.capDoublings = state.adjustments.capDoublings();
        this.contextTokens = rules.contextTokens();
    }

    @Nullable
    String model() {
        return model;
    }

    ModelInfo info() {
        return info;
    }

    /** The model's window as now believed, or 0. */
    long window() {
        return window;
    }

    int outputTokens() {
        long room = window == 0 ? Integer.MAX_VALUE : window;
        if (info.maxOutputSource() == ModelInfo.Source.USER) {
            boolean fits = room - info.maxOutput() >= Math.min(room / 2, MIN_PROMPT_TOKENS);
            return (int) (fits ? info.maxOutput() : room / 4);
        }
        long first = Math.min(Math.min(info.maxOutput(), MAX_FIRST_OUTPUT_TOKENS), room / 4);
        long limit = info.maxOutputSource() == ModelInfo.Source.GUESS ? MAX_GUESSED_OUTPUT_TOKENS : info.maxOutput();
        return (int) Math.min(first << capDoublings, Math.min(limit, room / 2));
    }

    /** The most tokens of one request. Some servers count the output cap against the window. */
    long budget() {
        return window == 0 ? contextTokens : Math.min(contextTokens, window - outputTokens());
    }

    /** For the output of {@code run} and {@code check}, which can become part of the brief. */
    int commandBytes() {
        return (int) Math.max(MIN_RESULT_BYTES, Math.min(MAX_RESULT_BYTES / 2, budget() / 3));
    }

    /** The latest turn is never reduced, so its results share half the budget between them. */
    int resultBytes(AgentState state) {
        long used = state.conversation.bytesFrom(state.conversation.latestTurn());
        long left = budget() * TokenEstimator.BYTES_PER_TOKEN / 2
                - used
                - (long) (state.calls.size() - 1) * MIN_RESULT_BYTES;
        return (int) Math.max(MIN_RESULT_BYTES, Math.min(Math.min(MAX_RESULT_BYTES, budget()), left));
    }
}
