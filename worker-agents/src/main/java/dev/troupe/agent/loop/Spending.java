package dev.troupe.agent.loop;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.config.Limits;
import dev.troupe.state.Usage;

/**
 * What an agent has used of its limits, its delegates included.
 *
 * @param dollars of the calls whose price is known
 */
public record Spending(Limits limits, int steps, long millis, long tokens, double dollars) {
    static Spending within(Limits limits) {
        return new Spending(limits, 0, 0, 0, 0);
    }

    Spending plus(int moreSteps, long moreMillis, Usage usage) {
        return new Spending(
                limits,
                steps + moreSteps,
                millis + moreMillis,
                tokens + usage.tokens(),
                dollars + requireNonNullElse(usage.costUsd(), 0.0));
    }

    long millisLeft() {
        return limits.millis() - millis;
    }

    long tokensLeft() {
        return limits.tokens() - tokens;
    }

    double dollarsLeft() {
        return limits.dollars() - dollars;
    }
}
