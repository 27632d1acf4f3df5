package dev.troupe.coordinator.gate;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.runtime.ModelGate.Claim;
import dev.troupe.agent.runtime.ModelGate.Refused;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.model.LimitReached;
import dev.troupe.state.model.Usage;
import dev.troupe.support.text.Text;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A run's tokens, dollars and agents: what is spent, and what is reserved for calls in flight. */
final class RunBudget {
    /** With calls in flight, waiting for their reservations is better than a reply this short. */
    private static final int FAIR_OUTPUT_TOKENS = 4096;

    private static final int MIN_OUTPUT_TOKENS = 256;

    private record Reservation(long tokens, double dollars) {}

    private final long maxTokens;
    private final double maxDollars;
    private final int maxAgents;
    private final Function<String, ModelInfo> catalogue;
    private final Map<Claim, Reservation> reserved = new HashMap<>();
    private final Set<String> agents = new HashSet<>();
    private long spentTokens;
    private double spentDollars;
    private long reservedTokens;
    private double reservedDollars;

    RunBudget(Settings settings, Function<String, ModelInfo> catalogue) {
        this.maxTokens = settings.amount(Option.MAX_TOKENS);
        this.maxDollars = settings.dollars(Option.MAX_COST);
        this.maxAgents = settings.count(Option.MAX_AGENTS);
        this.catalogue = catalogue;
    }

    void spend(String agent, Usage usage) {
        agents.add(agent);
        spend(usage);
    }

    void spend(Usage usage) {
        spentTokens += usage.tokens();
        spentDollars += requireNonNullElse(usage.costUsd(), 0.0);
    }

    /** Reserves a call and returns its output cap. Empty if it does not fit now. */
    OptionalInt reserve(Claim claim) {
        long output = Math.min(byTokens(claim), byDollars(claim));
        int min = Math.min(claim.outputTokens(), reserved.isEmpty() ? MIN_OUTPUT_TOKENS : FAIR_OUTPUT_TOKENS);
        if (output < min || isFull(claim)) {
            return OptionalInt.empty();
        }
        Reservation reservation =
                new Reservation(claim.inputTokens() + output, infoOf(claim).maxCost(claim.inputTokens(), output));
        reserved.put(claim, reservation);
        reservedTokens += reservation.tokens();
        reservedDollars += reservation.dollars();
        agents.add(claim.agent());
        return OptionalInt.of((int) output);
    }

    /** Why a claim that does not fit now never will, or null if calls in flight may leave room. */
    @Nullable
    Refused refusal(Claim claim) {
        if (isFull(claim)) {
            return new Refused(
                    "The run has its limit of " + Text.count(maxAgents, "agent") + ". Raise it with --max-agents.",
                    false,
                    new LimitReached(LimitReached.Kind.AGENTS, agents.size() + 1.0));
        }
        if (!reserved.isEmpty()) {
            return null;
        }
        int output = Math.min(claim.outputTokens(), MIN_OUTPUT_TOKENS);
        if (byTokens(claim) <= byDollars(claim)) {
            return new Refused(
                    "The run's budget of " + Text.count(maxTokens, "token")
                            + " has no room for another call. Raise it with --max-tokens.",
                    false,
                    new LimitReached(LimitReached.Kind.TOKENS, (double) (spentTokens + claim.inputTokens() + output)));
        }
        return new Refused(
                "The run's budget of " + Text.dollars(maxDollars)
                        + " has no room for another call. Raise it with --max-cost.",
                false,
                new LimitReached(
                        LimitReached.Kind.COST, spentDollars + infoOf(claim).maxCost(claim.inputTokens(), output)));
    }

    /** Returns whether the claim was in flight. */
    boolean release(Claim claim) {
        Reservation reservation = reserved.remove(claim);
        if (reservation != null) {
            reservedTokens -= reservation.tokens();
            reservedDollars = reserved.isEmpty() ? 0 : reservedDollars - reservation.dollars();
        }
        return reservation != null;
    }

    /** The input of a reply that began and broke off is billed, even if the provider reported no usage. */
    void spendBroken(Claim claim) {
        spend(
                claim.agent(),
                new Usage(claim.inputTokens(), 0, 0, 0, infoOf(claim).maxCost(claim.inputTokens(), 0)));
    }

    private ModelInfo infoOf(Claim claim) {
        return catalogue.apply(claim.model()).withLongCache(claim.longCache());
    }

    private boolean isFull(Claim claim) {
        return agents.size() >= maxAgents && !agents.contains(claim.agent());
    }

    private long byTokens(Claim claim) {
        return Math.min(claim.outputTokens(), maxTokens - spentTokens - reservedTokens - claim.inputTokens());
    }

    private long byDollars(Claim claim) {
        return infoOf(claim)
                .affordableOutput(
                        claim.inputTokens(), claim.outputTokens(), maxDollars - spentDollars - reservedDollars);
    }
}
