package dev.troupe.coordinator.simulation;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.runtime.ModelGate.Admission;
import dev.troupe.agent.runtime.ModelGate.Claim;
import dev.troupe.coordinator.gate.AdmissionControl;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The real {@link AdmissionControl} on the fake clock. */
final class FakeGate {
    private final AdmissionControl admissions;
    private final Timeline time;
    private final Map<Claim, Consumer<Admission>> waiting = new HashMap<>();
    private long alarm = Long.MIN_VALUE;

    FakeGate(AdmissionControl admissions, Timeline time) {
        this.admissions = admissions;
        this.time = time;
    }

    void admit(Claim claim, Consumer<Admission> then) {
        waiting.put(claim, then);
        admissions.request(claim);
        decide();
    }

    void started(Claim claim) {
        admissions.started(claim, time.now());
        decide();
    }

    void settle(Claim claim, ModelOutcome outcome) {
        waiting.remove(claim);
        admissions.settle(claim, outcome, time.now());
        decide();
    }

    private void decide() {
        for (AdmissionControl.Verdict verdict : admissions.decide(time.now())) {
            Consumer<Admission> then = waiting.remove(verdict.claim());
            time.after(0, () -> then.accept(verdict.admission()));
        }
        long next = admissions.nextChange(time.now()).orElse(alarm);
        if (next != alarm) {
            alarm = next;
            time.after(next - time.now(), this::decide);
        }
    }
}
