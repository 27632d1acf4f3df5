package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.ApprovalAnswered;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.AgentEvent.PlanSubmitted;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.event.RunEvent.PlanTried;
import dev.troupe.state.model.Plan;
import dev.troupe.support.io.Records;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/**
 * The plans of a run.
 *
 * @param accepted the accepted plans in order. The last one's tasks are the current ones.
 * @param proposed a plan that waits to be accepted
 * @param trial the result of trying the proposed plan, once it was tried
 * @param heardTrial whether the planner was told of a failed trial since it was last asked for a plan
 * @param approval the request to approve the proposed plan, while that request waits
 * @param approved whether that request was granted
 * @param replans how many new plans were asked for since the start or the last retry
 * @param exhausted whether the planner ended without a plan, or its plan was denied
 */
public record PlanningState(
        PVector<Authored> accepted,
        @Nullable Authored proposed,
        @Nullable PlanTried trial,
        boolean heardTrial,
        @Nullable ApprovalRequested approval,
        boolean approved,
        int replans,
        boolean exhausted,
        boolean denied) {
    static final PlanningState NONE =
            new PlanningState(TreePVector.empty(), null, null, false, null, false, 0, false, false);

    public record Authored(Plan plan, RunEvent.Author by) {
        /**
         * Whether the plan's commands may use the network. By default those that the user wrote may, and all others may
         * not.
         */
        public boolean network() {
            return requireNonNullElse(plan.network(), by == RunEvent.Author.USER);
        }

        /** Returns the plan for the user to take over. It says so if it has no network, since a user's plan has it by default. */
        public Plan forEditing() {
            return network() ? plan : Records.with(plan, "network", false);
        }
    }

    PlanningState propose(@Nullable Plan plan, RunEvent.Author by) {
        return plan == null
                ? this
                : new PlanningState(
                        accepted, new Authored(plan, by), null, heardTrial, null, false, replans, false, false);
    }

    /** The accepted plans, and then the proposed one. */
    public List<Plan> all() {
        return Stream.concat(accepted.stream(), Stream.ofNullable(proposed))
                .map(Authored::plan)
                .toList();
    }

    /** Returns the proposed plan, or else the last accepted one, or null if there is neither. */
    public @Nullable Authored newest() {
        return proposed != null || accepted.isEmpty() ? proposed : accepted.get(accepted.size() - 1);
    }

    /** Returns the guide of the newest accepted plan that has one, or "". */
    public String guide() {
        return accepted.stream()
                .flatMap(authored -> Stream.ofNullable(authored.plan().guide()))
                .reduce("", (older, newer) -> newer.strip());
    }

    /** Returns the assumptions of all plans, in order. */
    public List<String> assumptions() {
        return all().stream()
                .flatMap(plan -> Stream.ofNullable(plan.assumptions()))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    PlanningState retried() {
        return new PlanningState(
                accepted, proposed, trial, heardTrial && proposed != null, approval, approved, 0, false, false);
    }

    /** Applies an event of the planner, or of the run as a whole. */
    PlanningState apply(Event event, boolean ofPlanner) {
        if (event instanceof PlanSubmitted submitted) {
            return propose(submitted.plan(), RunEvent.Author.PLANNER);
        } else if (event instanceof RunEvent.PlanEdited edited && approval != null) {
            // What the trial of an edited plan finds does not go to the planner, which would undo the edit.
            Authored plan = new Authored(edited.plan(), RunEvent.Author.PLANNER);
            return new PlanningState(accepted, plan, null, true, null, false, replans, false, false);
        } else if (event instanceof PlanTried tried) {
            return new PlanningState(accepted, proposed, tried, heardTrial, approval, approved, replans, false, false);
        } else if (event instanceof PlanAccepted) {
            return new PlanningState(
                    accepted.plus(requireNonNull(proposed)), null, null, false, null, false, replans, false, false);
        } else if (ofPlanner && event instanceof AgentReopened reopened) {
            // A planner that is reopened with new limits is asked for a new plan. With none, it is told of a failed
            // trial.
            return reopened.limits() == null
                    ? new PlanningState(accepted, proposed, trial, true, null, approved, replans, false, false)
                    : new PlanningState(accepted, null, null, false, null, false, replans + 1, false, false);
        } else if (ofPlanner && event instanceof AgentEnded end) {
            Authored kept = end.gaveUp() ? null : proposed;
            return new PlanningState(
                    accepted, kept, trial, heardTrial, approval, approved, replans, kept == null, false);
        } else if (!ofPlanner && event instanceof ApprovalRequested request) {
            return new PlanningState(accepted, proposed, trial, heardTrial, request, false, replans, false, false);
        } else if (!ofPlanner && event instanceof ApprovalAnswered answer) {
            boolean granted = answer.granted();
            return new PlanningState(
                    accepted, granted ? proposed : null, trial, heardTrial, null, granted, replans, !granted, !granted);
        }
        return this;
    }
}
