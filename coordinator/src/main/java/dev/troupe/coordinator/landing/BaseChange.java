package dev.troupe.coordinator.landing;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.RunEvent.BranchRewritten;
import dev.troupe.state.event.RunEvent.BranchRewritten.Cause;
import dev.troupe.state.event.RunEvent.BranchRewritten.TakenOff;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.ReworkState;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskState.Phase;
import dev.troupe.support.glob.Globs;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.CommitHistory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Works out the branch of a run on a new base.
 *
 * <p>A task's commit that conflicts is taken off, and goes through the landing queue again, which sends it back to its
 * author. So that the branch keeps the plan's order, a commit also waits in that way if its task needs one that has
 * more to do, or if it changes a file of a commit that waits. With {@code keep_green} all of them do, since each must
 * be verified on the new base. The user's commits have no agent, so they are always replayed at once. So is a
 * commit that the user has edited, since its task would run again without the edit.
 */
final class BaseChange {
    private final LandingGit git;
    private final CommitHistory history;
    private final RunState run;
    private final String base;
    private final boolean keepGreen;
    private final BranchCommits commits;
    private final List<FileChange> baseChanges;
    private final Map<String, Set<String>> allNeeds = new HashMap<>();

    BaseChange(LandingGit git, CommitHistory history, RunState run, String base, boolean keepGreen) {
        this.git = git;
        this.history = history;
        this.run = run;
        this.base = base;
        this.keepGreen = keepGreen;
        this.commits = new BranchCommits(git, history, run, List.of(run.start().base(), base));
        this.baseChanges = git.changes(run.start().base(), base);
    }

    BranchRewritten rewrite() {
        String tip = run.integration().tip();
        List<String> relisted = relisted();
        if (git.isAncestor(base, tip) && !git.isAncestor(base, run.start().base())) {
            // The user has already rebased the branch, or has merged the new base into it.
            return replay(commits.start(tip), relisted, false);
        }
        try {
            return replay(base, relisted, true);
        } catch (ReplayConflict e) {
            // The user's commit may build on one that was only made to wait.
            return replay(base, relisted, false);
        }
    }

    private BranchRewritten replay(String start, List<String> relisted, boolean keepOrder) {
        CommitReplay replay = new CommitReplay(git, history, start);
        List<TakenOff> takenOff = new ArrayList<>();
        Set<String> open = new HashSet<>(relisted);
        Map<String, TaskState> lastToChange = new HashMap<>();
        for (CommitHistory.Commit commit : commits.all()) {
            TaskState task = commits.ownerOf(commit);
            String unedited = commits.unedited(commit);
            if (task == null || task.id().equals(AgentIds.CHAT) || unedited != null) {
                refuseIfAny(replay.add(commit, task, unedited), commit);
                continue;
            }
            List<String> paths = task.landing().changes().stream()
                    .flatMap(change -> Stream.concat(Stream.of(change.path()), Stream.ofNullable(change.from())))
                    .toList();
            Set<String> after = new TreeSet<>(needsOf(task));
            after.retainAll(open);
            paths.stream()
                    .filter(lastToChange::containsKey)
                    .map(path -> requireNonNull(lastToChange.get(path)))
                    .filter(earlier -> mayWaitFor(task, earlier))
                    .forEach(earlier -> after.add(earlier.id()));
            boolean waits = keepOrder && (keepGreen || !after.isEmpty()) && !replay.holds(commit);
            if (waits || !replay.add(commit, task, null).isEmpty()) {
                takenOff.add(
                        new TakenOff(task.id(), commit.id(), commit.parents().get(0), List.copyOf(after), null));
                open.add(task.spec().id());
                paths.forEach(path -> lastToChange.put(path, task));
            }
        }
        return new BranchRewritten(
                Cause.ONTO,
                run.integration().tip(),
                replay.top(),
                base,
                replay.replayed(),
                takenOff,
                baseChanges,
                relisted,
                null);
    }

    private void refuseIfAny(List<String> conflicts, CommitHistory.Commit commit) {
        if (!conflicts.isEmpty()) {
            throw new ReplayConflict(
                    "nothing was changed, because " + commits.describe(commit)
                            + " does not replay on the new base. It conflicts in " + Text.some(conflicts, 5)
                            + (commits.unedited(commit) == null
                                    ? ", and no task can take it back."
                                    : ", and your edit to it would be lost if the task ran again.")
                            + " Rebase the run's branch yourself, or merge the new base into it, and then repeat this command.");
        }
    }

    /** Returns the tasks that have listed their files, and for which the new base may hold more. */
    private List<String> relisted() {
        List<TaskState> listed = Stream.of(Phase.SHARDED, Phase.ENDED, Phase.PENDING)
                .flatMap(phase -> run.tasks().in(phase).stream())
                .filter(task -> task.spec().each() != null && task.shard() == null)
                .filter(this::hasListed)
                .toList();
        Set<String> matching =
                listed.stream().filter(this::mayGainFiles).map(TaskState::id).collect(Collectors.toSet());
        return listed.stream()
                .filter(task -> matching.contains(task.id()) || !Collections.disjoint(needsOf(task), matching))
                .map(TaskState::id)
                .toList();
    }

    private boolean hasListed(TaskState task) {
        return task.phase() == Phase.SHARDED
                || task.isDone()
                || run.rework().newFiles(task.id()) != null
                || (task.phase() == Phase.PENDING
                        && run.tasks().roundsOf(task.id()).count() > 0);
    }

    private boolean mayGainFiles(TaskState task) {
        if (task.spec().hasRounds()) {
            return !baseChanges.isEmpty();
        }
        Plan.Each each = requireNonNull(task.spec().each());
        List<String> paths = ReworkState.pathsOf(baseChanges, ReworkState.searches(each));
        return Stream.concat(paths.stream(), run.integration().moves().follow(paths, 0).stream())
                .anyMatch(Globs.of(each.glob())::matches);
    }

    /** Returns the tasks that a task needs, directly or through others. */
    private Set<String> needsOf(TaskState task) {
        Set<String> needs = allNeeds.get(task.spec().id());
        if (needs == null) {
            needs = new HashSet<>();
            List<String> unseen = new ArrayList<>(task.spec().needs());
            if (run.tasks().find(AgentIds.PLANNER) != null) {
                unseen.add(AgentIds.PLANNER);
            }
            while (!unseen.isEmpty()) {
                TaskState need = run.tasks().get(unseen.remove(unseen.size() - 1));
                if (needs.add(need.id())) {
                    unseen.addAll(need.spec().needs());
                }
            }
            needs.remove(task.spec().id());
            allNeeds.put(task.spec().id(), needs);
        }
        return needs;
    }

    /**
     * A task never waits for one that the plan or {@code each.order} may put after it, or neither could start. All tasks
     * come after the planner's own changes.
     */
    private boolean mayWaitFor(TaskState task, TaskState other) {
        Plan.Each each = task.spec().each();
        boolean ordered = each != null
                && each.order() != null
                && task.spec().id().equals(other.spec().id());
        return !ordered && !task.id().equals(AgentIds.PLANNER) && rank(other) <= rank(task);
    }

    /** A task's rank is higher than that of every task that it needs. Repairs come last. */
    private int rank(TaskState task) {
        return AgentIds.isRepair(task.id()) ? Integer.MAX_VALUE : needsOf(task).size();
    }
}
