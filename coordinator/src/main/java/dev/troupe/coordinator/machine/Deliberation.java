package dev.troupe.coordinator.machine;

import dev.troupe.config.Text;
import dev.troupe.coordinator.plan.Terms;
import dev.troupe.state.Draft;
import dev.troupe.state.Entry;
import dev.troupe.state.Event;
import dev.troupe.state.RunEvent;
import dev.troupe.state.RunEvent.PlanAccepted;
import dev.troupe.state.RunEvent.RunEnded;
import dev.troupe.state.RunEvent.RunStarted;
import dev.troupe.state.RunEvent.VerifyFinished;
import dev.troupe.state.RunStatus;
import dev.troupe.state.run.Planning;
import dev.troupe.state.run.RunState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One decision in the making: the events so far, the state after them, and the jobs wanted. */
final class Deliberation {
    private final RunRules rules;
    private final List<Draft> events = new ArrayList<>();
    private final List<Job> jobs = new ArrayList<>();
    private RunState state;
    private @Nullable Terms terms;

    Deliberation(RunState state, RunRules rules) {
        this.state = state;
        this.rules = rules;
    }

    RunState state() {
        return state;
    }

    RunRules rules() {
        return rules;
    }

    Terms terms() {
        if (terms == null) {
            List<Planning.Authored> plans = state.planning().accepted();
            terms = Terms.of(rules.settings(), plans, !plans.isEmpty() && !isInvestigation());
        }
        return terms;
    }

    boolean isInvestigation() {
        return state.start().mode() == RunStarted.Mode.INVESTIGATE;
    }

    /** The last verify of a commit, if it was by the commands now in force and needs nothing that is no longer allowed. */
    @Nullable
    VerifyFinished verdict(String commit) {
        VerifyFinished verdict = state.integration().verdicts().get(commit);
        boolean holds = verdict != null
                && verdict.commands().equals(terms().verify())
                && (!verdict.green() || terms().allow().containsAll(verdict.allowancesNeeded()));
        return holds ? verdict : null;
    }

    /** The verdict on a commit. If there is none yet it is asked for, after that on the base, which it is compared with. */
    @Nullable
    VerifyFinished verify(String commit, VerifyFinished.Purpose purpose) {
        String base = state.start().base();
        VerifyFinished verdict = verdict(commit);
        if (verdict == null && (commit.equals(base) || verdict(base) == null)) {
            want(new Job.Verify(base, VerifyFinished.Purpose.BASE, terms(), null));
        } else if (verdict == null) {
            want(new Job.Verify(commit, purpose, terms(), verdict(base)));
        }
        return verdict;
    }

    void emit(@Nullable String agent, Event event) {
        events.add(new Draft(agent, event));
        state = state.apply(new Entry(state.seq() + 1, state.time(), agent, event));
        terms = event instanceof PlanAccepted ? null : terms;
    }

    void end(RunStatus status, @Nullable String reason) {
        if (status.isFinal()) {
            warnOfUnreadMessages();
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

    List<Draft> events() {
        return events;
    }

    List<Job> jobs() {
        return jobs;
    }
}
