package dev.troupe.coordinator.simulation;

import static dev.troupe.coordinator.simulation.Invariant.A_KEEP_GREEN_TIP_IS_GREEN;
import static dev.troupe.coordinator.simulation.Invariant.A_REWORK_CHANGES_ONLY_WHAT_WAS_ASKED;
import static dev.troupe.coordinator.simulation.Invariant.A_TASK_LANDS_AT_MOST_ONCE;
import static dev.troupe.coordinator.simulation.Invariant.A_TASK_STARTS_FROM_THE_WORK_IT_NEEDS;
import static dev.troupe.coordinator.simulation.Invariant.NOTHING_ACKNOWLEDGED_IS_LOST;
import static dev.troupe.coordinator.simulation.Invariant.NOTHING_OUT_OF_SCOPE_LANDS;
import static dev.troupe.coordinator.simulation.Invariant.NO_CONFLICT_MARKER_LANDS;
import static dev.troupe.coordinator.simulation.Invariant.SUCCESS_MEANS_DONE_AND_GREEN;
import static dev.troupe.coordinator.simulation.Invariant.THE_RUN_ENDS_ONCE_FAULTS_STOP;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.BranchRewritten;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.workspace.git.CommitHistory;
import dev.troupe.workspace.git.Refs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The referee's view of the branch. It reads commits, and takes neither scope nor changes from the code under test. */
final class Landings {
    private static final String TRAILER = "Troupe-Task: ";

    private final Scenario scenario;
    private final FakeGit git;
    private final Map<String, String> bases = new HashMap<>();
    private final Map<String, String> snapshots = new HashMap<>();
    private final Map<String, Set<String>> joined = new HashMap<>();
    private final Map<String, String> landed = new HashMap<>();
    private final List<String> plannersEarlierCommits = new ArrayList<>();

    /** These are known by their messages, since a rework gives them other ids. */
    private final List<String> usersCommits = new ArrayList<>();

    Landings(Scenario scenario, FakeGit git) {
        this.scenario = scenario;
        this.git = git;
    }

    String snapshotOf(String agent) {
        return snapshots.get(agent);
    }

    /** The task's commit on the branch, or the first commit if it has none. */
    String commitOf(String task) {
        return landed.getOrDefault(task, git.base);
    }

    void userCommitted(String commit) {
        usersCommits.add(git.get(commit).message());
    }

    void userWithdrew(String commit) {
        usersCommits.remove(git.get(commit).message());
    }

    void recorded(JournalEntry entry, RunState state) {
        String agent = entry.agent();
        if (entry.event() instanceof AgentAssigned assigned) {
            bases.put(agent, assigned.assignment().base());
            snapshots.put(
                    agent,
                    requireNonNullElse(
                            assigned.snapshot(), assigned.assignment().base()));
            joined.put(agent, new HashSet<>());
            checkNeeds(state.tasks().find(agent), state);
        } else if (entry.event() instanceof AgentReopened reopened) {
            bases.put(agent, reopened.base());
            snapshots.put(agent, reopened.snapshot());
            joined.get(agent).addAll(reopened.conflicts());
        } else if (entry.event() instanceof ToolFinished tool && tool.snapshot() != null) {
            snapshots.put(agent, tool.snapshot());
        } else if (entry.event() instanceof CommandFinished command && command.snapshot() != null) {
            snapshots.put(agent, command.snapshot());
        } else if (entry.event() instanceof RunEvent.PlanAccepted && landed.containsKey(AgentIds.PLANNER)) {
            // The planner may land once for each plan.
            plannersEarlierCommits.add(landed.remove(AgentIds.PLANNER));
        } else if (entry.event() instanceof TaskLanded landing) {
            A_TASK_LANDS_AT_MOST_ONCE.require(
                    landed.put(agent, landing.commit()) == null, () -> agent + " lands again");
            checkWorkIsIn(agent, landing.commit());
        } else if (entry.event() instanceof BranchRewritten rewrite) {
            rewritten(rewrite);
        }
    }

    /** Each landed task is either on the new tip with all of its lines, or the user has asked to take it off. */
    private void rewritten(BranchRewritten rewrite) {
        rewrite.takenOff().forEach(work -> landed.remove(work.task()));
        Map<String, String> copies = new HashMap<>();
        for (CommitHistory.Commit commit : git.commits(rewrite.to(), List.of(rewrite.base()))) {
            Optional.ofNullable(taskOf(git.get(commit.id()))).ifPresent(task -> copies.put(task, commit.id()));
        }
        plannersEarlierCommits.clear();
        if (!landed.containsKey(AgentIds.PLANNER)) {
            Optional.ofNullable(copies.remove(AgentIds.PLANNER)).ifPresent(plannersEarlierCommits::add);
        }
        A_REWORK_CHANGES_ONLY_WHAT_WAS_ASKED.require(
                git.isAncestor(rewrite.base(), rewrite.to()) && landed.keySet().equals(copies.keySet()),
                () -> "the new tip holds " + copies.keySet() + " in place of " + landed.keySet());
        landed.putAll(copies);
        landed.forEach(this::checkWorkIsIn);
    }

    private void checkNeeds(TaskState task, RunState state) {
        TaskState planners = state.tasks().find(AgentIds.PLANNER);
        A_TASK_STARTS_FROM_THE_WORK_IT_NEEDS.require(
                task == null || planners == null || planners.status().hasEnded(),
                () -> task.id() + " starts before the planner's changes land");
        if (task == null || task.spec().needs().isEmpty() || task.landing().returns() > 0) {
            return;
        }
        for (TaskState other : state.tasks().listed()) {
            boolean replaced = other.ending() != null && other.ending().replaced();
            if (task.spec().needs().contains(other.spec().id()) && !replaced) {
                String commit = landed.getOrDefault(other.id(), git.base);
                A_TASK_STARTS_FROM_THE_WORK_IT_NEEDS.require(
                        (other.isDone() || other.status() == TaskStatus.DROPPED)
                                && git.isAncestor(commit, bases.get(task.id())),
                        () -> task.id() + " starts without " + other.id());
            }
        }
    }

    private void checkWorkIsIn(String task, String commit) {
        List<String> missing = git.lines(snapshots.get(task));
        missing.removeAll(git.lines(bases.get(task)));
        missing.removeAll(git.lines(commit));
        NOTHING_ACKNOWLEDGED_IS_LOST.require(missing.isEmpty(), () -> task + " lands without " + missing);
    }

    void swapped(String tip, RunState state) {
        Set<String> tasks = new HashSet<>();
        for (FakeGit.Commit commit = git.get(tip); commit.parent() != null; commit = git.get(commit.parent())) {
            String task = taskOf(commit);
            if (task != null) {
                A_TASK_LANDS_AT_MOST_ONCE.require(
                        tasks.add(task) || task.equals(AgentIds.PLANNER), () -> task + " is twice on the branch");
                if (!landed.containsKey(task)) {
                    checkScope(state.tasks().get(task), git.paths(commit.parent(), commit.id()));
                }
            }
        }
        List<String> lines = git.lines(tip);
        NO_CONFLICT_MARKER_LANDS.require(!lines.contains(FakeGit.MARKER), () -> tip + " holds " + lines);
        A_TASK_LANDS_AT_MOST_ONCE.require(new HashSet<>(lines).size() == lines.size(), () -> "doubled lines: " + lines);
        A_KEEP_GREEN_TIP_IS_GREEN.require(
                !scenario.keepGreen
                        || taskOf(git.get(tip)) == null
                        || state.rework().leftBranchAt(tip)
                        || scenario.isRight(git, tip),
                () -> tip + " holds " + lines);
    }

    private static String taskOf(FakeGit.Commit commit) {
        int at = commit.message().indexOf(TRAILER);
        return at < 0 ? null : commit.message().substring(at + TRAILER.length()).strip();
    }

    private void checkScope(TaskState task, List<String> paths) {
        List<String> scope = task.spec().scope();
        for (String path : paths) {
            boolean inScope = scope == null ? task.shard() == null : scope.contains(path.split("/", 2)[0] + "/**");
            boolean own = joined.get(task.id()).contains(path)
                    || (task.shard() != null && task.shard().files().contains(path));
            Invariant.NO_MODEL_CHANGES_A_SCRIPT_OF_VERIFY.require(
                    !scenario.verifies || !task.id().equals(AgentIds.PLANNER) || !path.equals(Scenario.SCRIPT),
                    () -> "the planner lands it");
            NOTHING_OUT_OF_SCOPE_LANDS.require(
                    (inScope || own)
                            && !path.startsWith("test/")
                            && !task.spec().readOnly(),
                    () -> task.id() + " lands " + path);
        }
    }

    /** @param over whether the run has ended for good */
    void checkBranch(Refs.Branch branch, RunState state, boolean over) {
        // A fork that was cut off before it made its branch has only its journal.
        String tip = branch == null ? state.integration().tip() : branch.commit();
        List<String> messages = git.commits(tip, List.of(git.base)).stream()
                .map(CommitHistory.Commit::message)
                .toList();
        NOTHING_ACKNOWLEDGED_IS_LOST.require(
                messages.containsAll(usersCommits), () -> "the branch lacks some of " + usersCommits);
        // A process can die between recording a rework and moving the branch.
        String recorded =
                state.rework().pending() == null ? tip : state.integration().tip();
        List<String> acknowledged = new ArrayList<>(plannersEarlierCommits);
        acknowledged.addAll(landed.values());
        for (String commit : acknowledged) {
            NOTHING_ACKNOWLEDGED_IS_LOST.require(
                    git.isAncestor(commit, recorded), () -> commit + " is not on the branch");
        }
        if (!over
                || state.ended().status() == RunStatus.CANCELLED
                || state.ended().refused()) {
            return;
        }
        boolean succeeded = state.ended().status() == RunStatus.SUCCEEDED;
        for (TaskState task : state.tasks().listed()) {
            THE_RUN_ENDS_ONCE_FAULTS_STOP.require(task.status().hasEnded(), () -> task.id() + " was left open");
            SUCCESS_MEANS_DONE_AND_GREEN.require(
                    !succeeded || !task.isUnfinished() || AgentIds.isRepair(task.id()),
                    () -> task.id() + " did not finish");
        }
        SUCCESS_MEANS_DONE_AND_GREEN.require(
                !succeeded
                        || !scenario.verifies
                        || !state.integration().hasBranch()
                        || scenario.isRight(git, state.integration().tip()),
                () -> "the tip is red");
    }
}
