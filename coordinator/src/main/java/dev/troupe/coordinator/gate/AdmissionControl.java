package dev.troupe.coordinator.gate;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.Overflows;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.agent.runtime.ModelGate.Admission;
import dev.troupe.agent.runtime.ModelGate.Claim;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.model.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which model calls may go. Time and chance come from outside, so a simulation can drive it.
 *
 * <p>A call waits for the shared slow-down, a free slot and its reservation, and for a scout: the one call that goes first after
 * a fault, or that writes a new prefix into the provider's cache for its siblings.
 */
public final class AdmissionControl {
    /** A scout that has not begun to answer by now holds nobody up any more. */
    static final long SCOUT_MILLIS = 20_000;
    /** A provider drops an unused prefix after five minutes. */
    private static final long CACHE_MILLIS = 280_000;
    /** While others succeed, so many failures running are this agent's request, not an outage. */
    private static final int MAX_OWN_FAILURES = 25;

    public record Verdict(Claim claim, Admission admission) {}

    private record Scout(Claim claim, long until) {}

    private final RunBudget budget;
    private final SharedBackoff pace;
    private final Function<String, ModelInfo> catalogue;
    private final Predicate<String> warmsCache;
    private final Set<Claim> waiting = new LinkedHashSet<>();
    private final Map<Claim, Long> sentAt = new HashMap<>();
    private final Set<Claim> begun = new HashSet<>();
    private final Map<Integer, Long> warmUntil = new HashMap<>();
    private final Map<Integer, Scout> warming = new HashMap<>();
    private final Map<String, Integer> ownFailures = new HashMap<>();
    /** Models whose server has had no room for calls side by side. */
    private final Set<String> crowded = new HashSet<>();

    private @Nullable Scout probe;
    private @Nullable String closed;

    public AdmissionControl(
            Settings settings, Function<String, ModelInfo> catalogue, Predicate<String> warmsCache, Random random) {
        this.budget = new RunBudget(settings, catalogue);
        this.pace = new SharedBackoff(settings.amount(Option.OUTAGE_TIME), random);
        this.catalogue = catalogue;
        this.warmsCache = warmsCache;
    }

    /** Counts what earlier processes of this run spent. */
    public void restore(SpendingLedger ledger) {
        ledger.forEach(budget::spend);
        budget.spend(ledger.cutOff());
    }

    public void request(Claim claim) {
        waiting.add(claim);
    }

    public void started(Claim claim, long now) {
        if (sentAt.containsKey(claim)) {
            begun.add(claim);
            warmUntil.put(claim.prefix(), now + CACHE_MILLIS);
            recall(claim);
        }
    }

    /** @param outcome null if the call was abandoned */
    public void settle(Claim claim, @Nullable ModelOutcome outcome, long now) {
        waiting.remove(claim);
        if (!budget.release(claim)) {
            return;
        }
        long sent = requireNonNull(sentAt.remove(claim));
        boolean hadBegun = begun.remove(claim);
        recall(claim);
        if (outcome instanceof ModelOutcome.Answered answered) {
            budget.spend(claim.agent(), answered.reply().usage());
            pace.succeeded();
            ownFailures.remove(claim.agent());
            return;
        }
        Usage reported = outcome instanceof ModelOutcome.Failed failed ? failed.usage() : null;
        if (reported != null) {
            budget.spend(claim.agent(), reported);
        } else if (hadBegun) {
            budget.spendBroken(claim);
        }
        if (outcome instanceof ModelOutcome.Failed failed && failed.fault() == ModelOutcome.Fault.ACCOUNT) {
            close(failed.message());
        } else if (outcome instanceof ModelOutcome.Failed failed && failed.fault() == ModelOutcome.Fault.PASSING) {
            if (Overflows.isShared(failed.message())) {
                crowded.add(claim.model());
            }
            ownFailures.merge(claim.agent(), pace.isFailing() ? 0 : 1, Integer::sum);
            Optional.ofNullable(pace.failed(failed, sent, now)).ifPresent(this::close);
        }
    }

    /** Refuses every call from now on. */
    public void close(String reason) {
        closed = closed == null ? reason : closed;
    }

    /** The waiting claims that can be decided now. */
    public List<Verdict> decide(long now) {
        List<Verdict> verdicts = new ArrayList<>();
        for (Iterator<Claim> claims = waiting.iterator(); claims.hasNext(); ) {
            Claim claim = claims.next();
            Admission admission = consider(claim, now);
            if (admission != null) {
                claims.remove();
                verdicts.add(new Verdict(claim, admission));
            }
        }
        return verdicts;
    }

    /** When time alone may let a waiting claim go. Empty if only another call's end can. */
    public OptionalLong nextChange(long now) {
        if (waiting.isEmpty()) {
            return OptionalLong.empty();
        }
        LongStream scouts = Stream.concat(warming.values().stream(), Stream.ofNullable(probe))
                .mapToLong(Scout::until);
        return LongStream.concat(scouts, LongStream.of(pace.notBefore()))
                .filter(time -> time > now)
                .min();
    }

    private @Nullable Admission consider(Claim claim, long now) {
        if (closed != null) {
            return new ModelGate.Refused(closed, true);
        }
        if (ownFailures.getOrDefault(claim.agent(), 0) >= MAX_OWN_FAILURES) {
            return new ModelGate.Refused(
                    "The provider failed " + MAX_OWN_FAILURES + " times running on the request of " + claim.agent()
                            + ", while it answered others.",
                    false);
        }
        if (now < pace.notBefore() || isOut(probe, now) || isOut(warming.get(claim.prefix()), now)) {
            return null;
        }
        if (!hasFreeSlot(claim.model())) {
            return null;
        }
        OptionalInt output = budget.reserve(claim);
        if (output.isEmpty()) {
            return budget.refusal(claim);
        }
        sentAt.put(claim, now);
        if (pace.isFailing() && probe == null) {
            probe = new Scout(claim, now + SCOUT_MILLIS);
        }
        if (warmsCache.test(claim.model()) && warmUntil.getOrDefault(claim.prefix(), Long.MIN_VALUE) < now) {
            warming.putIfAbsent(claim.prefix(), new Scout(claim, now + SCOUT_MILLIS));
        }
        return new ModelGate.Admitted(output.getAsInt());
    }

    private boolean hasFreeSlot(String model) {
        int slots = crowded.contains(model) ? 1 : catalogue.apply(model).slots();
        return sentAt.size() < slots
                || sentAt.keySet().stream()
                                .filter(sent -> sent.model().equals(model))
                                .count()
                        < slots;
    }

    private static boolean isOut(@Nullable Scout scout, long now) {
        return scout != null && now < scout.until();
    }

    private void recall(Claim claim) {
        warming.values().removeIf(scout -> scout.claim().equals(claim));
        probe = probe != null && probe.claim().equals(claim) ? null : probe;
    }
}
