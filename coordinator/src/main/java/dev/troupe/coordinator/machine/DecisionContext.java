package dev.troupe.coordinator.machine;

import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects one decision: its events so far, the state after those events, and the jobs that it wants. */
final class DecisionContext {
    private final RunRules rules;
    private final List<EventDraft> events = new ArrayList<>();
    private final List<Job> jobs = new ArrayList<>();
    private RunState state;
    private @Nullable RunPolicy runPolicy;

    DecisionContext(RunState state, RunRules rules) {
        this.state = state;
        this.rules = rules;
    }

    RunState state() {
        return state;
    }

    RunRules rules() {
        return rules;
    }

    RunPolicy runPolicy() {
        if (runPolicy == null) {
            List<PlanningState.Authored> plans = state.planning().accepted();
            runPolicy = RunPolicy.of(rules.settings(), plans, !plans.isEmpty() && !isInvestigation());
        }
        return runPolicy;
    }

    boolean isInvestigation() {
        return state.start().mode() == RunStarted.Mode.INVESTIGATE;
    }

    /**
     * Returns a commit's last verdict if it still holds: it must come from the current verify commands, and rely on no
     * allowance that has been withdrawn.
     */
    @Nullable
    VerifyFinished verdict(String commit) {
        VerifyFinished verdict = state.integration().verdicts().get(commit);
        boolean holds = verdict != null
                && verdict.commands().equals(runPolicy().verify())
                && (!verdict.green() || runPolicy().allow().containsAll(verdict.allowancesNeeded()));
        return holds ? verdict : null;
    }

    /**
     * Returns the verdict on a commit, or asks for it and returns null. The base is verified first, because the commit
     * is compared with it.
     */
    @Nullable
    VerifyFinished verify(String commit, VerifyFinished.Purpose purpose) {
        String base = state.start().base();
        VerifyFinished verdict = verdict(commit);
        if (verdict == null && (commit.equals(base) || verdict(base) == null)) {
            want(new Job.Verify(base, VerifyFinished.Purpose.BASE, runPolicy(), null));
        } else if (verdict == null) {
            want(new Job.Verify(commit, purpose, runPolicy(), verdict(base)));
        }
        return verdict;
    }

    void emit(@Nullable String agent, Event event) {
        events.add(new EventDraft(agent, event));
        state = state.apply(new JournalEntry(state.seq() + 1, state.time(), agent, event));
        runPolicy = event instanceof PlanAccepted ? null : runPolicy;
    }

    void end(RunStatus status, @Nullable String reason) {
        if (status.isFinal()) {
            warnOfUnreadMessages();
            PlannersWork.warnOfDiscarded(this);
        }
        emit(null, new RunEnded(status, reason, false));
    }

    /** A warning that the run already has is not recorded again. */
    void warn(String text) {
        if (!state.warnings().contains(text)) {
            emit(null, new RunEvent.RunWarned(text));
        }
    }

    void warnOfUnreadMessages() {
        state.unread()
                .all()
                .forEach(message -> warn("Nobody had read your message to " + message.target() + " when the run ended: "
                        + Text.line(message.text(), 200)));
    }

    void want(Job job) {
        jobs.add(job);
    }

    List<EventDraft> events() {
        return events;
    }

    List<Job> jobs() {
        return jobs;
    }
}
