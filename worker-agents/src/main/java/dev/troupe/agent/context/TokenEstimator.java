package dev.troupe.agent.context;

/**
 * Estimates a request's tokens from its bytes and from what the provider counted last time.
 *
 * @param inputTokens what the provider counted for the last request, or 0
 * @param bytes the size of that request
 * @param replyBytes the size of its reply
 * @param appended whether the conversation has only grown since
 */
public record TokenEstimator(long inputTokens, long outputTokens, long bytes, long replyBytes, boolean appended) {
    public static final TokenEstimator UNREAD = new TokenEstimator(0, 0, 0, 0, false);
    /** Prose takes about four bytes a token, and code a little over three. */
    public static final int BYTES_PER_TOKEN = 3;
    /** No tokenizer packs more into a token, on average. A lower count means that the server dropped input. */
    private static final int MAX_BYTES_PER_TOKEN = 8;

    /** The same bound for prose alone. It does not hold for tools, which some providers rewrite more compactly. */
    private static final int MAX_BYTES_PER_TEXT_TOKEN = 5;

    private static final int FRAME_TOKENS = 100;

    public long estimate(long now) {
        if (inputTokens == 0 || looksTruncated()) {
            return now / BYTES_PER_TOKEN;
        }
        if (appended && now >= bytes + replyBytes) {
            return inputTokens
                    + Math.max(outputTokens, replyBytes / BYTES_PER_TOKEN)
                    + FRAME_TOKENS
                    + (now - bytes - replyBytes) / BYTES_PER_TOKEN;
        }
        return scaled(now);
    }

    /** Estimates a request that does not merely add to the end of the last one. */
    long scaled(long now) {
        return inputTokens == 0 || looksTruncated()
                ? now / BYTES_PER_TOKEN
                : Math.max(now / BYTES_PER_TOKEN, now * inputTokens * 11 / 10 / bytes);
    }

    /**
     * The tokens that a budget reserves: one for each byte that the provider has not counted yet, or one for every two
     * bytes of a first request.
     */
    public long max(long now) {
        if (appended && now >= bytes && !looksTruncated()) {
            return inputTokens + outputTokens + FRAME_TOKENS + (now - bytes);
        }
        return Math.max(now / 2, scaled(now));
    }

    public boolean looksTruncated() {
        return inputTokens > 0 && bytes > 16_000 && inputTokens * MAX_BYTES_PER_TOKEN < bytes;
    }

    /** Whether the provider counted too few tokens for the last request to have held tools of this size. */
    public boolean lacks(long toolBytes) {
        long min = (bytes - toolBytes) / MAX_BYTES_PER_TEXT_TOKEN + toolBytes / MAX_BYTES_PER_TOKEN;
        return appended && inputTokens > 0 && inputTokens < min && !looksTruncated();
    }

    public TokenEstimator rewritten() {
        return new TokenEstimator(inputTokens, outputTokens, bytes, replyBytes, false);
    }
}
