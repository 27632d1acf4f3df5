package dev.troupe.coordinator.gate;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.runtime.ModelGate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** {@link AdmissionControl} behind a lock, on the real clock. */
public final class RunGate implements ModelGate {
    private final AdmissionControl admissions;
    private final Map<Claim, CompletableFuture<Admission>> waiting = new HashMap<>();
    private long alarm = Long.MIN_VALUE;

    public RunGate(AdmissionControl admissions) {
        this.admissions = admissions;
    }

    @Override
    public CompletableFuture<Admission> admit(Claim claim) {
        CompletableFuture<Admission> admission = new CompletableFuture<>();
        update(now -> {
            waiting.put(claim, admission);
            admissions.request(claim);
        });
        return admission;
    }

    @Override
    public void started(Claim claim) {
        update(now -> admissions.started(claim, now));
    }

    @Override
    public void settle(Claim claim, @Nullable ModelOutcome outcome) {
        update(now -> {
            waiting.remove(claim);
            admissions.settle(claim, outcome, now);
        });
    }

    /** Sends happen when a future completes, so that is done outside the lock. */
    private void update(LongConsumer change) {
        List<Runnable> verdicts = new ArrayList<>();
        synchronized (this) {
            long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
            change.accept(now);
            for (AdmissionControl.Verdict verdict : admissions.decide(now)) {
                CompletableFuture<Admission> future = requireNonNull(waiting.remove(verdict.claim()));
                verdicts.add(() -> future.complete(verdict.admission()));
            }
            OptionalLong next = admissions.nextChange(now);
            if (next.isPresent() && next.getAsLong() != alarm) {
                alarm = next.getAsLong();
                CompletableFuture.delayedExecutor(alarm - now + 1, TimeUnit.MILLISECONDS)
                        .execute(() -> update(later -> {}));
            }
        }
        verdicts.forEach(Runnable::run);
    }
}
