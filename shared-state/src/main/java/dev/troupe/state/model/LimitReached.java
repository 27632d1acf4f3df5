package dev.troupe.state.model;

import dev.troupe.config.settings.Option;

/**
 * The limit of a whole run that has stopped it.
 *
 * @param needed the lowest value of that limit with which the run could have gone on, in milliseconds, tokens, dollars or
 *     agents
 */
public record LimitReached(Kind kind, double needed) {
    public enum Kind {
        TIME,
        TOKENS,
        COST,
        AGENTS;

        public Option option() {
            return switch (this) {
                case TIME -> Option.MAX_TIME;
                case TOKENS -> Option.MAX_TOKENS;
                case COST -> Option.MAX_COST;
                case AGENTS -> Option.MAX_AGENTS;
            };
        }
    }
}
