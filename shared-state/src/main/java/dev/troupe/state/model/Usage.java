package dev.troupe.state.model;

import org.jspecify.annotations.Nullable;

/**
 * What model calls consumed.
 *
 * @param inputTokens the whole prompt, cached tokens included
 * @param costUsd null if a price is unknown
 */
public record Usage(
        long inputTokens,
        long cachedTokens,
        long cacheWriteTokens,
        long outputTokens,
        @Nullable Double costUsd) {
    public static final Usage NONE = new Usage(0, 0, 0, 0, 0.0);

    public Usage plus(Usage other) {
        return new Usage(
                inputTokens + other.inputTokens,
                cachedTokens + other.cachedTokens,
                cacheWriteTokens + other.cacheWriteTokens,
                outputTokens + other.outputTokens,
                costUsd == null || other.costUsd == null ? null : costUsd + other.costUsd);
    }

    public long tokens() {
        return inputTokens + outputTokens;
    }

    public long cachedPercent() {
        return 100 * cachedTokens / Math.max(1, inputTokens);
    }
}
