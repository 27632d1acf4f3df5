package dev.troupe.agent.loop;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.config.settings.Limits;
import dev.troupe.state.model.Usage;

/**
 * What an agent has used of its limits, its delegates included.
 *
 * @param dollars of the calls whose price is known
 */
public record AgentUsage(Limits limits, int steps, long millis, long tokens, double dollars) {
    static AgentUsage within(Limits limits) {
        return new AgentUsage(limits, 0, 0, 0, 0);
    }

    AgentUsage plus(int moreSteps, long moreMillis, Usage usage) {
        return new AgentUsage(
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
