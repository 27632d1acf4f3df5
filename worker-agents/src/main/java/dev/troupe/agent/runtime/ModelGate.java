package dev.troupe.agent.runtime;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.state.model.LimitReached;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The one door to the providers, behind which a run keeps its budget and its pace. */
public interface ModelGate {
    /**
     * @param prefix equal among requests that share their tools and system prompt
     * @param inputTokens the most that the request can count as
     * @param longCache whether it writes to the one-hour cache, which costs more
     */
    record Claim(String agent, String model, int prefix, long inputTokens, int outputTokens, boolean longCache) {}

    sealed interface Admission {}

    /** @param outputTokens the output cap that is reserved, which may be lower than the claim's */
    record Admitted(int outputTokens) implements Admission {}

    /** @param everyone whether no other agent will be admitted either */
    record Refused(
            String reason, boolean everyone, @Nullable LimitReached limit) implements Admission {
        public Refused(String reason, boolean everyone) {
            this(reason, everyone, null);
        }
    }

    /** An agent has one claim at a time, and settles each, whether or not it was admitted. */
    CompletableFuture<Admission> admit(Claim claim);

    /** The reply has begun. */
    void started(Claim claim);

    /** @param outcome null if the call was abandoned */
    void settle(Claim claim, @Nullable ModelOutcome outcome);
}
