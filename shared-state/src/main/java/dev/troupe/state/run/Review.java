package dev.troupe.state.run;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentEnded;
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
 * @param ended null while the reviewer works
 */
public record Review(
        String agent,
        String commit,
        OrderedPSet<FindingAdded> findings,
        @Nullable AgentEnded ended) {

    /** Returns the review after an agent's event, or null if there is none. */
    static @Nullable Review apply(@Nullable Review before, String agent, Event event) {
        if (event instanceof AgentAssigned assigned && assigned.assignment().duty() == Assignment.Duty.REVIEW) {
            return new Review(agent, assigned.assignment().base(), OrderedPSet.empty(), null);
        } else if (before == null || before.ended != null || !before.agent.equals(agent)) {
            return before;
        } else if (event instanceof FindingAdded finding) {
            return new Review(agent, before.commit, before.findings.plus(finding), null);
        } else if (event instanceof AgentEnded end) {
            return new Review(agent, before.commit, before.findings, end);
        }
        // A new plan may give a task the reviewer's id.
        return event instanceof AgentAssigned ? null : before;
    }

    public boolean isDone() {
        return ended != null && ended.status() == TaskStatus.DONE;
    }

    /** Returns the reviewer's report, or why there is none. */
    public String summary() {
        if (ended == null) {
            return "The review has not finished.";
        }
        return isDone() ? ended.report() : "The review did not finish. " + requireNonNullElse(ended.reason(), "");
    }
}
