package dev.troupe.config.models;

import org.jspecify.annotations.Nullable;

/**
 * A model's sizes, in tokens, and its prices.
 *
 * @param window 0 if unknown
 * @param prices null if unknown
 * @param slots how many calls its server works on at once
 * @param maxOutputSource who says that the model takes an output cap of {@code maxOutput}
 * @param effort null if the provider's default applies
 */
public record ModelInfo(
        int window,
        int maxOutput,
        @Nullable Prices prices,
        int slots,
        Source maxOutputSource,
        @Nullable Effort effort) {
    public enum Source {
        GUESS,
        CATALOGUE,
        USER
    }

    /** A write to Claude's one-hour cache costs this many times the input price. */
    private static final double LONG_CACHE_WRITE_FACTOR = 2;

    /** An output cap that nearly every model accepts. */
    public static final int DEFAULT_OUTPUT_TOKENS = 8192;

    static final ModelInfo UNKNOWN =
            new ModelInfo(0, DEFAULT_OUTPUT_TOKENS, null, Integer.MAX_VALUE, Source.GUESS, null);
    /** It has one slot, because a call that queued on the server would use up its agent's time and look like a dead stream. */
    static final ModelInfo LOCAL =
            new ModelInfo(0, DEFAULT_OUTPUT_TOKENS, new Prices(0, 0, 0, 0, Tier.NONE), 1, Source.GUESS, null);

    /** A model that takes any number of calls at once. */
    public ModelInfo(int window, int maxOutput, @Nullable Prices prices) {
        this(window, maxOutput, prices, Integer.MAX_VALUE, Source.CATALOGUE, null);
    }

    /** US dollars per million tokens. */
    public record Prices(double input, double output, double cacheRead, double cacheWrite, Tier tier) {
        Prices times(double factor) {
            return new Prices(input * factor, output * factor, cacheRead * factor, cacheWrite * factor, tier);
        }
    }

    /**
     * If a request has more than {@code aboveTokens} of input, the prices of all its tokens are multiplied by these
     * factors.
     */
    public record Tier(long aboveTokens, double inputFactor, double outputFactor) {
        static final Tier NONE = new Tier(Long.MAX_VALUE, 1, 1);
    }

    ModelInfo withPrices(Prices other) {
        return new ModelInfo(window, maxOutput, other, slots, maxOutputSource, effort);
    }

    ModelInfo withEffort(Effort other) {
        return new ModelInfo(window, maxOutput, prices, slots, maxOutputSource, other);
    }

    /** This model with the prices of a request that does, or does not, ask for the one-hour cache. */
    public ModelInfo withLongCache(boolean asked) {
        if (!asked || prices == null) {
            return this;
        }
        double write = Math.max(prices.cacheWrite(), prices.input() * LONG_CACHE_WRITE_FACTOR);
        return withPrices(new Prices(prices.input(), prices.output(), prices.cacheRead(), write, prices.tier()));
    }

    public boolean priced() {
        return prices != null;
    }

    /**
     * The dollars that one call costs, or null if the prices are unknown.
     *
     * @param input the whole prompt, with the tokens read from and written to the cache
     */
    public @Nullable Double cost(long input, long cached, long cacheWrite, long output) {
        if (prices == null) {
            return null;
        }
        double prompt = (double) Math.max(0, input - cached - cacheWrite) * prices.input()
                + (double) cached * prices.cacheRead()
                + (double) cacheWrite * prices.cacheWrite();
        return total(prices, input, prompt, output);
    }

    /** Returns the most that a call of this size can cost, whatever the cache does, or 0 if the prices are unknown. */
    public double maxCost(long input, long output) {
        if (prices == null) {
            return 0;
        }
        double dearest = Math.max(prices.input(), Math.max(prices.cacheRead(), prices.cacheWrite()));
        return total(prices, input, (double) input * dearest, output);
    }

    private static double total(Prices prices, long input, double prompt, long output) {
        Tier tier = input > prices.tier().aboveTokens() ? prices.tier() : Tier.NONE;
        return (prompt * tier.inputFactor() + (double) output * prices.output() * tier.outputFactor()) / 1_000_000;
    }

    /**
     * The largest output cap, up to {@code wanted}, that cannot cost more than {@code dollars}. It is negative if the
     * input alone can. With unknown prices, calls go on until the costs that the provider reports have used the money up.
     */
    public long affordableOutput(long input, long wanted, double dollars) {
        if (prices == null) {
            return dollars > 0 ? wanted : -1;
        }
        double forInput = maxCost(input, 0);
        double forOutput = maxCost(input, wanted) - forInput;
        if (forInput + forOutput <= Math.max(0, dollars)) {
            return wanted;
        }
        return forInput >= dollars ? -1 : (long) ((dollars - forInput) / forOutput * (double) wanted);
    }
}
