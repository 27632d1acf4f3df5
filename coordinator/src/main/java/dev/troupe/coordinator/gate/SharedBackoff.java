package dev.troupe.coordinator.gate;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.support.text.Durations;
import java.time.Duration;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * One slow-down for all agents. After a passing fault nobody sends until the back-off or the provider's own wait is
 * over. If nothing succeeds for the outage time, the run pauses.
 */
final class SharedBackoff {
    private static final long FIRST_BACKOFF_MILLIS = 500;
    private static final long MAX_BACKOFF_MILLIS = 20_000;
    private static final long LONGEST_WAIT_MILLIS = Duration.ofMinutes(10).toMillis();
    private static final int MIN_ROUNDS = 3;

    private final long outageMillis;
    private final Random random;
    private long notBefore = Long.MIN_VALUE;
    private long lastRoundAt = Long.MIN_VALUE;
    private long failingSince;
    private int rounds;

    SharedBackoff(long outageMillis, Random random) {
        this.outageMillis = outageMillis;
        this.random = random;
    }

    long notBefore() {
        return notBefore;
    }

    boolean isFailing() {
        return rounds > 0;
    }

    void succeeded() {
        rounds = 0;
    }

    /** Returns why the run should pause, or null to go on retrying. */
    @Nullable
    String failed(ModelOutcome.Failed failure, long sentAt, long now) {
        long asked = failure.retryAfterMillis();
        if (asked > Math.max(LONGEST_WAIT_MILLIS, outageMillis)) {
            return "The provider asks for a wait of " + Durations.rounded(asked) + ". Resume after that. It said: "
                    + failure.message();
        }
        // Calls that were already in flight when one failed belong to the same round.
        if (sentAt > lastRoundAt || rounds == 0) {
            failingSince = rounds == 0 ? now : failingSince;
            rounds++;
            lastRoundAt = now;
            if (rounds >= MIN_ROUNDS && now - failingSince >= outageMillis) {
                return "The provider has failed for " + Durations.rounded(now - failingSince)
                        + ". Resume when it is back, or raise --outage-time. The last error: " + failure.message();
            }
        }
        long backoff = Math.min(MAX_BACKOFF_MILLIS, FIRST_BACKOFF_MILLIS << Math.min(rounds - 1, 10));
        long wait = asked > 0 ? asked + random.nextInt(250) : backoff / 2 + random.nextInt((int) (backoff / 2) + 1);
        notBefore = Math.max(notBefore, now + wait);
        return null;
    }
}
