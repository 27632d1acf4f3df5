package dev.troupe.state.run;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.AgentTold.Coverage;
import dev.troupe.state.event.AgentEvent.FindingAdded;
import dev.troupe.state.event.Event;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.TaskStatus;
import org.jspecify.annotations.Nullable;
import org.pcollections.OrderedPSet;

/**
 * A run's latest review.
 *
 * @param commit the result that is reviewed
 * @param coverage how much of the change the reviewer was shown, or null if the journal does not say
 * @param ended null while the reviewer works
 * @param retried whether it did not finish and the run was resumed since, so that another is due
 */
public record Review(
        String agent,
        String commit,
        OrderedPSet<FindingAdded> findings,
        @Nullable Coverage coverage,
        @Nullable AgentEnded ended,
        boolean retried) {

    /** Returns the review after an agent's event, or null if there is none. */
    static @Nullable Review apply(@Nullable Review before, String agent, Event event) {
        if (event instanceof AgentAssigned assigned && assigned.assignment().duty() == Assignment.Duty.REVIEW) {
            return new Review(agent, assigned.assignment().base(), OrderedPSet.empty(), null, null, false);
        } else if (before == null || before.ended != null || !before.agent.equals(agent)) {
            return before;
        } else if (event instanceof FindingAdded finding) {
            return new Review(agent, before.commit, before.findings.plus(finding), before.coverage, null, false);
        } else if (event instanceof AgentTold told && told.coverage() != null) {
            return new Review(agent, before.commit, before.findings, told.coverage(), null, false);
        } else if (event instanceof AgentEnded end) {
            return new Review(agent, before.commit, before.findings, before.coverage, end, false);
        }
        // A new plan may give a task the reviewer's id.
        return event instanceof AgentAssigned ? null : before;
    }

    public boolean isDone() {
        return ended != null && ended.status() == TaskStatus.DONE;
    }

    /** Whether the reviewer ended without a report, as at a limit or a provider's failure. */
    public boolean wasGivenUp() {
        return ended != null && !isDone();
    }

    Review retry() {
        return new Review(agent, commit, findings, coverage, ended, wasGivenUp());
    }

    /** Returns the reviewer's report, or why there is none. A report on a part of the change says so first. */
    public String summary() {
        if (ended == null) {
            return "The review has not finished.";
        }
        if (!isDone()) {
            return "The review did not finish. " + requireNonNullElse(ended.reason(), "");
        }
        return coverage == Coverage.PART
                ? "The change is too long, so the reviewer was shown only a part of it. It said: " + ended.report()
                : ended.report();
    }
}
