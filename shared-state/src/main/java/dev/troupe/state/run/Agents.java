package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.AgentEvent;
import dev.troupe.state.AgentEvent.AgentAssigned;
import dev.troupe.state.AgentEvent.AgentBlocked;
import dev.troupe.state.AgentEvent.AgentEnded;
import dev.troupe.state.AgentEvent.AgentReopened;
import dev.troupe.state.AgentEvent.ApprovalAnswered;
import dev.troupe.state.AgentEvent.ApprovalRequested;
import dev.troupe.state.AgentEvent.CommandFinished;
import dev.troupe.state.AgentEvent.ContextSummarised;
import dev.troupe.state.AgentEvent.DelegationAsked;
import dev.troupe.state.AgentEvent.ModelReplied;
import dev.troupe.state.AgentEvent.ToolFinished;
import dev.troupe.state.Assignment;
import dev.troupe.state.Usage;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.OrderedPMap;
import org.pcollections.PMap;
import org.pcollections.PSet;

/**
 * Every agent of a run, and which of them wait.
 *
 * @param approvals the requests that wait, by agent
 * @param blocked the agents that wait for the run to be resumed
 * @param enrolled the agents that count against {@code --max-agents}
 * @param unborn the children that their parents have asked for and that have no assignment yet
 * @param usage of all model calls of the run
 */
public record Agents(
        PMap<String, AgentView> views,
        OrderedPMap<String, ApprovalRequested> approvals,
        OrderedPMap<String, AgentBlocked> blocked,
        PSet<String> enrolled,
        PSet<String> unborn,
        Usage usage) {
    static final Agents NONE = new Agents(
            HashTreePMap.empty(),
            OrderedPMap.empty(),
            OrderedPMap.empty(),
            HashTreePSet.empty(),
            HashTreePSet.empty(),
            Usage.NONE);

    public @Nullable AgentView find(String id) {
        return views.get(id);
    }

    public AgentView get(String id) {
        return requireNonNull(views.get(id), id);
    }

    Agents apply(String id, AgentEvent event) {
        if (event instanceof AgentAssigned assigned) {
            Assignment assignment = assigned.assignment();
            PSet<String> counted = assignment.commands().run() == null ? enrolled.plus(id) : enrolled;
            return new Agents(
                            views.plus(id, AgentView.assigned(assignment, find(id))),
                            approvals,
                            blocked,
                            counted,
                            unborn.minus(id),
                            usage)
                    .dismissed(id);
        }
        PMap<String, AgentView> next = views.plus(id, get(id).apply(event));
        if (event instanceof ModelReplied replied) {
            return new Agents(
                    next,
                    approvals,
                    blocked,
                    enrolled.plus(id),
                    unborn,
                    usage.plus(replied.reply().usage()));
        } else if (event instanceof ContextSummarised summary) {
            return new Agents(next, approvals, blocked, enrolled, unborn, usage.plus(summary.usage()));
        } else if (get(id).ended() != null && !(event instanceof AgentReopened)) {
            // A cancelled agent can write a last step before its actor stops. Only its files still count.
            return event instanceof ToolFinished || event instanceof CommandFinished
                    ? new Agents(next, approvals, blocked, enrolled, unborn, usage)
                    : this;
        } else if (event instanceof ApprovalRequested request) {
            return new Agents(next, approvals.plus(id, request), blocked, enrolled, unborn, usage);
        } else if (event instanceof AgentBlocked block) {
            return new Agents(next, approvals, blocked.plus(id, block), enrolled, unborn, usage);
        } else if (event instanceof DelegationAsked asked) {
            return new Agents(
                    next,
                    approvals,
                    blocked,
                    enrolled,
                    unborn.plusAll(asked.children().stream()
                            .map(DelegationAsked.Child::id)
                            .toList()),
                    usage);
        }
        Agents updated = new Agents(next, approvals, blocked, enrolled, unborn, usage);
        return event instanceof ApprovalAnswered || event instanceof AgentEnded ? updated.dismissed(id) : updated;
    }

    /** This agent and its delegates wait for nothing any more. */
    Agents dismissed(String id) {
        if (approvals.isEmpty() && blocked.isEmpty()) {
            return this;
        }
        List<String> family = Stream.concat(approvals.keySet().stream(), blocked.keySet().stream())
                .filter(other -> other.equals(id) || other.startsWith(id + "/"))
                .toList();
        return new Agents(views, approvals.minusAll(family), blocked.minusAll(family), enrolled, unborn, usage);
    }

    Agents unblocked() {
        return new Agents(views, approvals, OrderedPMap.empty(), enrolled, unborn, usage);
    }
}
