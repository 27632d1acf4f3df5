package dev.troupe.coordinator.machine;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.config.settings.Option;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.TaskAdded;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.PlanReplacement;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.ReplacedWork;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides what follows once every task has ended: a new plan, the answer, the last verify, a repair or the end. */
final class CompletionStep {
    private final DecisionContext now;
    private final RunState state;
    private final List<TaskState> unfinished;

    CompletionStep(DecisionContext now) {
        this.now = now;
        this.state = now.state();
        this.unfinished = state.tasks().unfinished();
    }

    void advance() {
        if (now.isInvestigation()) {
            answer();
        } else if (unfinished.isEmpty() && !state.replacedWork().successors().isEmpty()) {
            state.replacedWork().successors().forEach(this::abandon);
        } else if (unfinished.isEmpty() && !state.replacedWork().checks().isEmpty()) {
            now.want(new Job.Recheck(
                    state.integration().tip(),
                    state.replacedWork().checks().values().stream()
                            .map(this::oldCheck)
                            .toList(),
                    now.runPolicy().provision()));
        } else if (mayReplan()) {
            String tip = state.integration().tip();
            now.emit(
                    AgentIds.PLANNER,
                    new AgentReopened(
                            tip,
                            tip,
                            new BriefWriter(now).replan(unfinished),
                            List.of(),
                            now.rules().settings().agentLimits()));
        } else if (state.integration().hasBranch() && !now.runPolicy().verify().isEmpty()) {
            verify();
        } else {
            end(null);
        }
    }

    private void abandon(String task, Set<String> successors) {
        // A task that the new plan has split into shards has no ending of its own.
        TaskState.Ending ending = state.tasks().get(task).ending();
        String before = ending == null ? "" : requireNonNullElse(ending.reason(), "");
        String instead = successors.isEmpty()
                ? "The planner dropped it, and put nothing in its place."
                : "The planner replaced it, and nothing landed in its place (" + Text.some(new TreeSet<>(successors), 5)
                        + ").";
        now.emit(
                task,
                new RunEvent.TaskAbandoned((instead + " "
                                + before.replace(PlanReplacement.REASON, "").strip())
                        .strip()));
    }

    /** A check that the planner has mended, or whose program is missing, may itself be what was wrong. */
    private Job.Recheck.OldCheck oldCheck(ReplacedWork.OldCheck old) {
        TaskState task = old.task();
        String reason =
                task.ending() == null ? "" : requireNonNullElse(task.ending().reason(), "");
        return new Job.Recheck.OldCheck(
                task.id(),
                new Assignment.Commands(
                        null,
                        task.spec().check(),
                        task.shard() == null ? null : task.shard().folder(),
                        task.network()),
                task.shard() != null,
                new AssignmentBuilder(now).filesOf(task),
                !old.rewritten() && !reason.contains(AgentEvent.AgentEnded.MISSING_PROGRAM));
    }

    private boolean mayReplan() {
        PlanningState planning = state.planning();
        // The planner must not bring back a task that the user cancelled.
        return unfinished.stream()
                        .anyMatch(task -> task.status() == TaskStatus.FAILED || task.status() == TaskStatus.LIMIT)
                && planning.accepted().get(planning.accepted().size() - 1).by() == RunEvent.Author.PLANNER
                && !planning.exhausted()
                && planning.replans() < now.rules().settings().count(Option.REPLANS);
    }

    private void answer() {
        TaskState answer = state.tasks().find(AgentIds.ANSWER);
        if (answer == null
                && state.tasks().listed().stream()
                        .anyMatch(task -> task.isDone() || task.status() == TaskStatus.LIMIT)) {
            now.emit(
                    AgentIds.ANSWER,
                    new TaskAdded(Plan.Task.prompted(
                            AgentIds.ANSWER, true, state.start().goal())));
        } else if (answer != null && state.citations() == null) {
            now.want(new Job.Cite(state.report(answer), state.start().base()));
        } else {
            end(null);
        }
    }

    private void verify() {
        VerifyFinished verdict = now.verify(state.integration().tip(), VerifyFinished.Purpose.RESULT);
        if (verdict == null || !now.jobs().isEmpty()) {
            return;
        }
        boolean mayRepair = unfinished.isEmpty()
                && verdict.needsRepair()
                && hasModel()
                && state.start().mode() == RunStarted.Mode.RUN
                && state.repairGaveUp() == null
                && state.rework().allowsRepairs()
                && state.repairsSinceRetry() < now.rules().settings().count(Option.REPAIRS);
        if (mayRepair) {
            String id = AgentIds.REPAIR + "." + (state.repairs() + 1);
            now.emit(id, new TaskAdded(Plan.Task.prompted(id, false, "Make verify pass.")));
        } else {
            end(verdict);
        }
    }

    private boolean hasModel() {
        return now.rules().model() != null || now.state().nodes().bringModel();
    }

    private void end(@Nullable VerifyFinished verdict) {
        if ((verdict == null || verdict.green()) && !new ReviewStep(now).isSettled()) {
            return;
        }
        List<String> reasons = new ArrayList<>();
        if (!unfinished.isEmpty()) {
            reasons.add(Text.count(unfinished.size(), "task") + " did not finish: "
                    + Text.some(unfinished.stream().map(TaskState::id).toList(), 5) + ".");
        }
        String unsubmitted = PlannersWork.describeUnsubmitted(state);
        if (!unfinished.isEmpty() && !unsubmitted.isEmpty()) {
            reasons.add("No new plan was accepted. " + unsubmitted);
        }
        if (verdict != null && !verdict.green()) {
            String repairs =
                    state.repairsSinceRetry() > 0 ? " after " + Text.count(state.repairsSinceRetry(), "repair") : "";
            reasons.add("Verify is red" + repairs
                    + (unfinished.isEmpty()
                                    && verdict.needsRepair()
                                    && !hasModel()
                                    && state.rework().allowsRepairs()
                            ? VerdictText.NO_MODEL
                            : "."));
            reasons.add(VerdictText.causes(verdict));
            reasons.add(
                    state.repairGaveUp() == null
                            ? ""
                            : "The last repair gave up: " + Text.line(state.repairGaveUp(), 1000));
            reasons.removeIf(String::isEmpty);
        }
        boolean byPlanner = state.planning().accepted().get(0).by() == RunEvent.Author.PLANNER;
        if (reasons.isEmpty()
                && byPlanner
                && state.integration().hasBranch()
                && state.integration().tip().equals(state.start().base())) {
            now.warn("The run changed no file. Read its tasks' reports to see whether the goal needed none.");
        }
        now.end(
                reasons.isEmpty() ? RunStatus.SUCCEEDED : RunStatus.FAILED,
                reasons.isEmpty() ? null : String.join(" ", reasons));
    }
}
