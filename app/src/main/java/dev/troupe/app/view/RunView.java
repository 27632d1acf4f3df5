package dev.troupe.app.view;

import dev.troupe.coordinator.machine.RunMachine;
import dev.troupe.state.event.RunEvent.NodeJoined;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.BranchTip;
import dev.troupe.state.run.Review;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.Refs;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A run as it stands.
 *
 * @param branch its branch, or null if it has none or that was deleted
 * @param tip the commit of its branch now, with whatever the user added, or its last commit if the branch is gone
 * @param verdictIsStale whether the branch now holds other files than those that verify judged
 * @param netChanges gives the files that differ between the base and the tip, if they are known
 */
public record RunView(
        RunState state,
        RunStatus status,
        @Nullable String branch,
        String tip,
        boolean verdictIsStale,
        Supplier<Optional<List<FileChange>>> netChanges) {
    public static RunView of(RunState state, boolean live, Map<String, BranchTip> branches) {
        BranchTip tip = branches.get(state.id());
        VerifyFinished verdict = state.verdict();
        return new RunView(
                state,
                state.status(live),
                tip == null ? null : tip.name(),
                tip == null ? state.integration().tip() : tip.commit(),
                tip != null && verdict != null && !tip.wasJudgedBy(verdict),
                Optional::empty);
    }

    public RunView withNetChanges(Supplier<Optional<List<FileChange>>> changes) {
        return new RunView(state, status, branch, tip, verdictIsStale, changes);
    }

    /** The lock is checked before the journal is read, so a run that ends meanwhile is not shown as interrupted. */
    public static RunView read(RunFolder folder, Map<String, BranchTip> branches) {
        boolean live = folder.isLive();
        return of(RunState.read(folder), live, branches);
    }

    public boolean isInvestigation() {
        return state.start().mode() == RunStarted.Mode.INVESTIGATE;
    }

    @Nullable
    String reason() {
        if (state.ended() != null) {
            return RunMachine.reasonNow(state, state.ended());
        }
        return status == RunStatus.INTERRUPTED ? "Its process ended before it did." : null;
    }

    /** Returns the last verdict, or null if there is none or the branch has changed since. */
    @Nullable
    VerifyFinished verdict() {
        return verdictIsStale ? null : state.verdict();
    }

    /** Returns the review of the run's result, or null if there is none or the branch has changed since. */
    @Nullable
    Review review() {
        Review review = state.review();
        return review != null && review.ended() != null && review.commit().equals(tip) ? review : null;
    }

    int steps(TaskState task) {
        AgentView agent = state.agents().find(task.id());
        return agent == null || task.status() == TaskStatus.PENDING ? 0 : agent.steps();
    }

    /** Returns the ref that holds a task's changes, or null. */
    @Nullable
    String work(TaskState task) {
        AgentView agent = state.agents().find(task.id());
        return agent == null || !agent.hasWork() ? null : Refs.work(state.id(), task.id(), agent.attempt());
    }

    /** Returns an investigation's answer, or a sentence on what a run has achieved. */
    public String summary() {
        TaskState speaker = state.tasks().find(isInvestigation() ? AgentIds.ANSWER : AgentIds.CHAT);
        if (speaker != null || isInvestigation()) {
            return speaker == null ? "" : state.report(speaker);
        }
        List<TaskState> tasks = state.tasks().planned();
        if (tasks.isEmpty()) {
            AgentView planner = state.agents().find(AgentIds.PLANNER);
            return planner != null && planner.hasWork()
                    ? "The planner has changed files, and nothing has landed."
                    : "No task has started.";
        }
        return Text.number(tasks.stream().filter(TaskState::isDone).count()) + " of " + Text.count(tasks.size(), "task")
                + " done. " + ChangeSummary.of(state, netChanges);
    }

    /** Returns the nodes that serve the run now. */
    Collection<NodeJoined> nodes() {
        return status() == RunStatus.RUNNING ? state().nodes().present() : List.of();
    }
}
