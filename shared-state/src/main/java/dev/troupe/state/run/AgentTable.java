package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.ApprovalAnswered;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.Usage;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.OrderedPMap;
import org.pcollections.OrderedPSet;
import org.pcollections.PMap;
import org.pcollections.PSet;

/** Every agent of a run, and which of them wait. It is immutable: a change is made to a copy. */
public final class AgentTable {
    static final AgentTable NONE = new AgentTable();

    private PMap<String, AgentView> views = HashTreePMap.empty();
    private OrderedPMap<String, ApprovalRequested> approvals = OrderedPMap.empty();
    private OrderedPMap<String, AgentBlocked> blocked = OrderedPMap.empty();
    private PSet<String> enrolled = HashTreePSet.empty();
    private PSet<String> unborn = HashTreePSet.empty();
    private OrderedPSet<String> moving = OrderedPSet.empty();
    private @Nullable AgentBlocked halt;
    private Usage usage = Usage.NONE;

    /** The reports of agents whose finished work was sent back. The next report is added to them. */
    private PMap<String, String> earlierReports = HashTreePMap.empty();

    private PMap<String, FailedCommand> failedCommands = HashTreePMap.empty();

    private AgentTable() {}

    private AgentTable copy() {
        AgentTable next = new AgentTable();
        next.views = views;
        next.approvals = approvals;
        next.blocked = blocked;
        next.enrolled = enrolled;
        next.unborn = unborn;
        next.moving = moving;
        next.halt = halt;
        next.usage = usage;
        next.earlierReports = earlierReports;
        next.failedCommands = failedCommands;
        return next;
    }

    public @Nullable AgentView find(String id) {
        return views.get(id);
    }

    public AgentView get(String id) {
        return requireNonNull(views.get(id), id);
    }

    public PMap<String, AgentView> views() {
        return views;
    }

    /** Returns the agent's last command if that failed, and the agent has neither started anew nor finished since. */
    public @Nullable FailedCommand failedCommand(String id) {
        return failedCommands.get(id);
    }

    /** The requests that wait, by agent. */
    public OrderedPMap<String, ApprovalRequested> approvals() {
        return approvals;
    }

    /** The agents that wait for the run to be resumed. */
    public OrderedPMap<String, AgentBlocked> blocked() {
        return blocked;
    }

    /** Returns the first event since the last resume that blocked all agents. */
    public Optional<AgentBlocked> halt() {
        return Optional.ofNullable(halt);
    }

    /** The agents that count against {@code --max-agents}. */
    public PSet<String> enrolled() {
        return enrolled;
    }

    /** The children that their parents have asked for and that have no assignment yet. */
    public PSet<String> unborn() {
        return unborn;
    }

    /**
     * Returns the agents that can continue, themselves or through a delegate, in the order in which they became ready.
     * An agent that has waited joins at the end, so it never takes the slot of one that is working.
     */
    public Collection<String> moving() {
        return moving;
    }

    /** Returns the usage of all model calls of the run. */
    public Usage usage() {
        return usage;
    }

    AgentTable apply(String id, AgentEvent event) {
        AgentTable next = copy();
        if (event instanceof AgentAssigned assigned) {
            next.assign(id, assigned);
        } else if (event instanceof ModelReplied replied) {
            next.enrolled = enrolled.plus(id);
            next.usage = usage.plus(replied.reply().usage());
            next.views = views.plus(id, get(id).apply(event));
        } else if (event instanceof ContextSummarised summary) {
            next.usage = usage.plus(summary.usage());
            next.views = views.plus(id, get(id).apply(event));
        } else if (event instanceof ModelFailed failed && failed.usage() != null) {
            next.usage = usage.plus(failed.spent());
            next.views = views.plus(id, get(id).apply(event));
        } else if (event instanceof ToolFinished || event instanceof CommandFinished) {
            next.views = views.plus(id, get(id).apply(event));
        } else if (get(id).ended() == null || event instanceof AgentReopened) {
            // A cancelled agent can write a last step before its actor stops. Only its files and its usage count.
            next.change(id, next.keepingReports(id, event));
        }
        if (event instanceof CommandFinished command
                && !(command.passed() && command.undone().isEmpty())) {
            next.failedCommands = failedCommands.plus(
                    id, FailedCommand.of(command, next.get(id).snapshot()));
        } else if (event instanceof CommandFinished
                || event instanceof AgentAssigned
                || event instanceof AgentReopened
                || (event instanceof AgentEnded end && end.status() == TaskStatus.DONE)) {
            next.failedCommands = failedCommands.minus(id);
        }
        return next;
    }

    /** Returns the event, with the agent's earlier report put first if the event ends work that was sent back. */
    private AgentEvent keepingReports(String id, AgentEvent event) {
        String earlier = earlierReports.getOrDefault(id, "");
        if (event instanceof AgentReopened reopened && reopened.limits() == null) {
            earlierReports = earlierReports.plus(id, get(id).report());
        } else if (event instanceof AgentEnded end && !earlier.isEmpty()) {
            earlierReports = earlierReports.minus(id);
            return new AgentEnded(end.status(), end.limit(), end.reason(), (earlier + "\n\n" + end.report()).strip());
        }
        return event;
    }

    private void assign(String id, AgentAssigned assigned) {
        views = views.plus(id, AgentView.assigned(assigned, find(id)));
        enrolled = assigned.assignment().commands().run() == null ? enrolled.plus(id) : enrolled;
        unborn = unborn.minus(id);
        requeue(id);
    }

    private void change(String id, AgentEvent event) {
        if (event instanceof ApprovalRequested request) {
            approvals = approvals.plus(id, request);
        } else if (event instanceof ApprovalAnswered) {
            approvals = approvals.minus(id);
        } else if (event instanceof AgentBlocked block) {
            blocked = blocked.plus(id, block);
            // A review that cannot go on is given up, and does not pause the run.
            boolean reviews = get(id).assignment().duty() == Assignment.Duty.REVIEW;
            halt = halt == null && block.everyone() && !reviews ? block : halt;
        } else if (event instanceof DelegationAsked asked) {
            asked.children().forEach(child -> unborn = unborn.plus(child.id()));
        } else if (event instanceof AgentEnded) {
            // A fork can cut the journal between the end of a parent and the ends of its delegates.
            childrenOf(id).stream()
                    .filter(child -> !unborn.contains(child) && get(child).ended() == null)
                    .forEach(child -> change(child, event));
            approvals = approvals.minus(id);
            blocked = blocked.minus(id);
        }
        views = views.plus(id, get(id).apply(event));
        requeue(id);
    }

    /** Ends an agent whose task a new plan or a retry has replaced. */
    AgentTable replaced(String id) {
        return apply(id, new AgentEnded(TaskStatus.CANCELLED, null, PlanReplacement.REASON, ""));
    }

    AgentTable unblocked() {
        AgentTable next = copy();
        next.blocked = OrderedPMap.empty();
        next.halt = null;
        blocked.keySet().forEach(next::requeue);
        return next;
    }

    private void requeue(String member) {
        String root = AgentIds.root(member);
        moving = canMove(root) ? moving.plus(root) : moving.minus(root);
    }

    private boolean canMove(String id) {
        if (get(id).ended() != null || blocked.containsKey(id) || approvals.containsKey(id)) {
            return false;
        }
        List<String> children = childrenOf(id);
        return children.isEmpty()
                || children.stream().anyMatch(child -> unborn.contains(child) || canMove(child))
                || children.stream().allMatch(child -> get(child).ended() != null);
    }

    private List<String> childrenOf(String id) {
        DelegationAsked delegation = get(id).delegation();
        return delegation == null
                ? List.of()
                : delegation.children().stream().map(DelegationAsked.Child::id).toList();
    }
}
