package dev.troupe.state.run;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentLimited;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.DelegationAnswered;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePSet;
import org.pcollections.PSet;

/**
 * What the coordinator knows of an agent's latest attempt. It never sees the agent's turns.
 *
 * @param usage its own calls and its delegates'
 * @param changed the paths that it has changed
 * @param delegation the children that it waits for, if any
 */
public record AgentView(
        Assignment assignment,
        int attempt,
        String base,
        String snapshot,
        int steps,
        Usage usage,
        long millis,
        PSet<String> changed,
        @Nullable DelegationAsked delegation,
        @Nullable AgentEnded ended) {

    static AgentView assigned(AgentEvent.AgentAssigned event, @Nullable AgentView before) {
        Assignment assignment = event.assignment();
        int attempt = before == null ? 1 : before.attempt + 1;
        return new AgentView(
                assignment,
                attempt,
                assignment.base(),
                requireNonNullElse(event.snapshot(), assignment.base()),
                0,
                Usage.NONE,
                0,
                before == null || event.snapshot() == null ? HashTreePSet.empty() : before.changed,
                null,
                null);
    }

    public boolean hasWork() {
        return !snapshot.equals(base);
    }

    public String report() {
        return ended == null ? "" : ended.report();
    }

    AgentView apply(AgentEvent event) {
        if (event instanceof ModelReplied replied) {
            return spent(1, replied.reply().usage(), replied.millis());
        } else if (event instanceof ModelFailed failed) {
            return spent(0, failed.spent(), failed.millis());
        } else if (event instanceof ToolFinished tool) {
            return saved(tool.snapshot(), tool.changed()).spent(0, Usage.NONE, tool.millis());
        } else if (event instanceof CommandFinished command) {
            return saved(command.snapshot(), command.changed());
        } else if (event instanceof ContextSummarised summary) {
            return spent(0, summary.usage(), summary.millis());
        } else if (event instanceof DelegationAsked asked) {
            return waiting(asked, null);
        } else if (event instanceof DelegationAnswered answer) {
            return spent(0, answer.usage(), answer.millis()).waiting(without(answer.call()), null);
        } else if (event instanceof AgentReopened reopened) {
            return new AgentView(
                    requireNonNullElse(reopened.assignment(), assignment)
                            .withLimits(requireNonNullElse(reopened.limits(), assignment.limits())),
                    attempt,
                    reopened.base(),
                    reopened.snapshot(),
                    steps,
                    usage,
                    millis,
                    changed.plusAll(reopened.conflicts()),
                    null,
                    null);
        } else if (event instanceof AgentLimited limited) {
            return new AgentView(
                    assignment.withLimits(limited.limits()),
                    attempt,
                    base,
                    snapshot,
                    steps,
                    usage,
                    millis,
                    changed,
                    delegation,
                    ended);
        } else if (event instanceof AgentEnded end) {
            return waiting(null, end);
        }
        return this;
    }

    private @Nullable DelegationAsked without(String call) {
        if (delegation == null) {
            return null;
        }
        List<DelegationAsked.Child> left = delegation.children().stream()
                .filter(child -> !child.call().equals(call))
                .toList();
        return left.isEmpty() ? null : new DelegationAsked(delegation.snapshot(), left);
    }

    private AgentView spent(int moreSteps, Usage moreUsage, long moreMillis) {
        return new AgentView(
                assignment,
                attempt,
                base,
                snapshot,
                steps + moreSteps,
                usage.plus(moreUsage),
                millis + moreMillis,
                changed,
                delegation,
                ended);
    }

    private AgentView saved(@Nullable String commit, List<String> paths) {
        return commit == null
                ? this
                : new AgentView(
                        assignment,
                        attempt,
                        base,
                        commit,
                        steps,
                        usage,
                        millis,
                        changed.plusAll(paths),
                        delegation,
                        ended);
    }

    private AgentView waiting(@Nullable DelegationAsked children, @Nullable AgentEnded end) {
        return new AgentView(assignment, attempt, base, snapshot, steps, usage, millis, changed, children, end);
    }
}
