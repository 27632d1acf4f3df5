package dev.troupe.coordinator.machine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.context.PromptTemplate;
import dev.troupe.agent.tool.Caller;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.PlannersChanges;
import dev.troupe.state.run.RefNames;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;

/** The rules for the changes that the planner makes itself. They land before any other work, as the task "planner". */
final class PlannersWork {
    private PlannersWork() {}

    /** Whether the planner may change files. With {@code --plan-only} they would have nowhere to land. */
    static boolean isAllowed(DecisionContext now) {
        return !now.isInvestigation() && !now.state().planOnly();
    }

    /** Refuses a submitted plan whose {@code keep_changes} does not fit what the planner has done. */
    static void check(AgentView planner, Caller caller, JsonNode plan) {
        boolean keeps = plan.path("keep_changes").asBoolean();
        boolean changed = !caller.snapshot().equals(planner.base());
        boolean alone = plan.path("tasks").isEmpty();
        if (keeps && !planner.assignment().mayEdit()) {
            throw new UserError("In this run you change no file, so leave keep_changes out and give tasks.");
        } else if (keeps && caller.afterError()) {
            throw new UserError("An earlier call of this reply failed, so your changes may not be what you meant.");
        } else if (keeps && alone && !changed) {
            throw new UserError("You have changed no file, and the plan has no tasks. Make the change, or add a task.");
        } else if (!keeps && alone && changed) {
            throw new UserError("It has no tasks, and would discard your changes. Set keep_changes to true.");
        }
    }

    /**
     * Returns whether a task must not start, because the planner's changes are not on the branch. If they never will
     * be, the task is skipped, since it was written for files that have them.
     */
    static boolean holdsBack(DecisionContext now, TaskState task) {
        TaskState own = now.state().tasks().find(AgentIds.PLANNER);
        if (own == null || task.id().equals(own.id()) || AgentIds.isRepair(task.id())) {
            return false;
        }
        if (own.isUnfinished()) {
            now.emit(
                    task.id(),
                    new TaskClosed(TaskStatus.SKIPPED, "It needs the planner's changes, which did not land."));
        }
        return own.isUnfinished() || own.ending() == null;
    }

    /** Warns once of each set of changes that a plan left out without saying so, and that no task has made up for. */
    static void warnOfDiscarded(DecisionContext now) {
        for (PlannersChanges.Forgotten lost : now.state().plannersChanges().forgotten()) {
            String ref = RefNames.discarded(now.state().id(), lost.snapshot());
            if (now.state().warnings().stream().noneMatch(warning -> warning.contains(ref))) {
                now.warn("The planner changed files that its plan did not keep and no task changed. These changes are"
                        + " not on the branch, but in " + ref + ": " + Text.some(lost.paths(), 20) + ".");
            }
        }
    }

    /** Returns a sentence on where the changes of a planner that ended with no plan are, or "" if there are none. */
    static String describeUnsubmitted(RunState state) {
        AgentView planner = state.agents().find(AgentIds.PLANNER);
        if (planner == null || !planner.hasWork() || !state.planning().exhausted()) {
            return "";
        }
        return "The planner's changes so far are in " + RefNames.work(state.id(), AgentIds.PLANNER, planner.attempt())
                + ".";
    }

    /** Tells the planner how to get back changes of its own that are not on the branch, or returns "" if all are. */
    static String recovery(RunState state) {
        AgentView planner = state.agents().find(AgentIds.PLANNER);
        TaskState own = state.tasks().find(AgentIds.PLANNER);
        if (planner == null
                || !planner.hasWork()
                || (own != null
                        && own.isDoneOrDropped()
                        && planner.snapshot().equals(state.plannersChanges().kept()))) {
            return "";
        }
        return PromptTemplate.named("plan-recover").fill("base", planner.base(), "snapshot", planner.snapshot());
    }

    /** The planner is not reopened as a task's agent is. It hears this reason when it is asked for a new plan. */
    static TaskClosed failure(LandingReturned returned) {
        String cause = returned.conflicts().isEmpty()
                ? "turn verify red: " + Text.line(Text.clipMiddle(returned.detail(), 300), 400)
                : "conflict with the branch in " + Text.some(returned.conflicts(), 5) + ".";
        return new TaskClosed(
                TaskStatus.FAILED,
                "Its changes (git diff " + returned.base() + " " + returned.snapshot() + ") " + cause);
    }
}
