package dev.troupe.coordinator.simulation;

import static dev.troupe.coordinator.simulation.Invariant.A_PLANNERS_PLAN_IS_TRIED_FIRST;
import static dev.troupe.coordinator.simulation.Invariant.DROPPED_WORK_IS_NAMED_AND_REPLACED;
import static dev.troupe.coordinator.simulation.Invariant.FAILURE_MEANS_UNFINISHED_OR_RED;
import static dev.troupe.coordinator.simulation.Invariant.NO_MODEL_CHANGES_A_SCRIPT_OF_VERIFY;
import static dev.troupe.coordinator.simulation.Invariant.NO_REPAIR_IS_IN_VAIN;
import static dev.troupe.coordinator.simulation.Invariant.WORDS_MEND_NO_FAILED_COMMAND;

import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.PlanSubmitted;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.event.RunEvent.RunResumed;
import dev.troupe.state.event.RunEvent.TaskAdded;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The referee's view of how a run comes to its verdict. */
final class Verdicts {
    private final Scenario scenario;
    private final FakeGit git;
    private final Set<String> unmended = new HashSet<>();
    /** Edits that a replan left out, while nothing has landed since. */
    private final Set<String> owed = new HashSet<>();

    private final Set<String> unnamed = new HashSet<>();
    private final Set<String> inConflict = new HashSet<>();
    private Plan submitted;
    private boolean tried;
    private boolean repairGaveUp;

    Verdicts(Scenario scenario, FakeGit git) {
        this.scenario = scenario;
        this.git = git;
    }

    void recorded(JournalEntry entry, RunState before, RunState after) {
        checkTasks(entry.agent(), entry.event());
        checkPlans(entry.agent(), entry.event(), before);
        checkRepairs(entry.agent(), entry.event(), after);
        if (entry.event() instanceof RunEnded end && end.status() == RunStatus.SUCCEEDED) {
            DROPPED_WORK_IS_NAMED_AND_REPLACED.require(owed.isEmpty(), () -> "nothing landed for " + owed);
            DROPPED_WORK_IS_NAMED_AND_REPLACED.require(
                    unnamed.stream().allMatch(id -> after.warnings().toString().contains("'" + id + "'")),
                    () -> "no warning names " + unnamed);
        } else if (entry.event() instanceof RunEnded end
                && end.status() == RunStatus.FAILED
                && !after.planning().accepted().isEmpty()) {
            FAILURE_MEANS_UNFINISHED_OR_RED.require(
                    !after.tasks().unfinished().isEmpty()
                            || (scenario.verifies
                                    && !scenario.isRight(
                                            git, after.integration().tip())),
                    end::reason);
        }
    }

    private void checkTasks(String agent, Event event) {
        if (event instanceof CommandFinished command && command.purpose() != CommandFinished.Purpose.MARKERS) {
            if (command.passed()) {
                unmended.remove(agent);
            } else if (command.purpose() == CommandFinished.Purpose.RUN) {
                unmended.add(agent);
            }
        } else if (event instanceof AgentAssigned) {
            unmended.remove(agent);
        } else if (event instanceof ToolFinished tool && tool.snapshot() != null) {
            unmended.remove(agent);
            // A conflict in the script, which only a person's command can have changed, is its agent's to mend.
            // The planner works before verify is named, so its changes are checked as they land.
            List<String> lines = git.get(tool.snapshot()).files().get(Scenario.SCRIPT);
            NO_MODEL_CHANGES_A_SCRIPT_OF_VERIFY.require(
                    !scenario.verifies
                            || inConflict.contains(agent)
                            || agent.equals(AgentIds.PLANNER)
                            || lines.equals(git.get(git.get(tool.snapshot()).parent())
                                    .files()
                                    .get(Scenario.SCRIPT)),
                    () -> agent + " changed it");
        } else if (event instanceof AgentReopened reopened
                && reopened.conflicts().contains(Scenario.SCRIPT)) {
            inConflict.add(agent);
        } else if (event instanceof AgentEnded end && end.status() == TaskStatus.DONE) {
            WORDS_MEND_NO_FAILED_COMMAND.require(!unmended.contains(agent), () -> agent + " is done");
        }
    }

    private void checkPlans(String agent, Event event, RunState before) {
        if (event instanceof PlanSubmitted plan) {
            submitted = plan.plan();
            tried = false;
        } else if (event instanceof RunEvent.PlanTried trial) {
            tried = !trial.commandsWait();
        } else if (event instanceof PlanAccepted accepted && accepted.by() == RunEvent.Author.PLANNER) {
            A_PLANNERS_PLAN_IS_TRIED_FIRST.require(tried, () -> "it was not");
            for (TaskState task : before.tasks().unfinished()) {
                boolean doneAgain = submitted.keepChanges() && task.id().equals(AgentIds.PLANNER);
                if (!doneAgain
                        && submitted.tasks().stream()
                                .noneMatch(spec -> spec.id().equals(task.spec().id()))) {
                    unnamed.add(task.spec().id());
                    if (!task.spec().readOnly() && task.status() != TaskStatus.CANCELLED) {
                        owed.add(task.id());
                    }
                }
            }
        } else if (event instanceof TaskLanded || event instanceof PlanAccepted) {
            owed.clear();
        } else if (event instanceof RunEvent.TaskAbandoned) {
            owed.remove(agent);
        } else if (event instanceof RunResumed) {
            // A fork can cut the journal between a plan and its warnings.
            unnamed.clear();
        }
    }

    private void checkRepairs(String agent, Event event, RunState state) {
        if (event instanceof RunResumed) {
            repairGaveUp = false;
        } else if (event instanceof AgentEnded end && agent.matches("repair\\.\\d+")) {
            repairGaveUp = end.gaveUp();
        } else if (event instanceof TaskAdded && AgentIds.isRepair(agent)) {
            String tip = state.integration().tip();
            NO_REPAIR_IS_IN_VAIN.require(!repairGaveUp, () -> agent + " follows one that gave up");
            NO_REPAIR_IS_IN_VAIN.require(
                    !git.isGreen(tip) || git.skipsTest(tip), () -> agent + " has only known failures");
        }
    }
}
