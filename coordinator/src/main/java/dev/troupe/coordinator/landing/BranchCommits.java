package dev.troupe.coordinator.landing;

import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.CommitHistory;
import dev.troupe.workspace.git.Commits;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The commits of a run's branch, oldest first, and the task that each belongs to. */
final class BranchCommits {
    private final List<CommitHistory.Commit> commits;
    private final Map<String, TaskState> owners = new HashMap<>();
    private final Set<String> byPlanner = new HashSet<>();
    private final Map<String, Boolean> edited = new HashMap<>();
    private final LandingGit git;
    private final RunState run;

    /** @param excluded the commits whose history is not the branch's own */
    BranchCommits(LandingGit git, CommitHistory history, RunState run, List<String> excluded) {
        this.git = git;
        this.run = run;
        commits = history.commits(run.integration().tip(), excluded);
        if (!commits.isEmpty() && commits.get(0).parents().isEmpty()) {
            throw new UserError("the branch of " + run.id() + " no longer shares any history with the run's base, "
                    + run.start().base() + ", so its commits cannot be replayed.");
        }
        Set<String> ids = commits.stream().map(CommitHistory.Commit::id).collect(Collectors.toSet());
        Map<String, TaskState> elsewhere = new HashMap<>();
        for (TaskState task : run.tasks().listed()) {
            String landed = task.isDone() ? task.landing().commit() : null;
            if (landed != null && ids.contains(landed)) {
                owners.put(landed, task);
            } else if (landed != null) {
                elsewhere.put(task.id(), task);
            }
        }
        // After the user's own rebase, a task's commit has another id and is known by its trailers.
        for (CommitHistory.Commit commit : commits) {
            List<String> runs = trailers(commit, "Troupe-Run: ");
            List<String> tasks = trailers(commit, "Troupe-Task: ");
            boolean ours = runs.contains(run.id()) || runs.contains(run.start().run());
            if (ours && tasks.equals(List.of(AgentIds.PLANNER))) {
                byPlanner.add(commit.id());
            }
            if (ours && tasks.size() == 1 && !owners.containsKey(commit.id()) && elsewhere.containsKey(tasks.get(0))) {
                owners.put(commit.id(), elsewhere.remove(tasks.get(0)));
            }
        }
    }

    private static List<String> trailers(CommitHistory.Commit commit, String key) {
        return commit.message()
                .lines()
                .filter(line -> line.startsWith(key))
                .map(line -> line.substring(key.length()).strip())
                .toList();
    }

    List<CommitHistory.Commit> all() {
        return commits;
    }

    /** Returns the commit that the first of these stands on, or {@code tip} if there are none. */
    String start(String tip) {
        return commits.isEmpty() ? tip : commits.get(0).parents().get(0);
    }

    /** Returns null for a commit of the user's. */
    @Nullable
    TaskState ownerOf(CommitHistory.Commit commit) {
        return owners.get(commit.id());
    }

    /** Returns the id of the task that made a commit, or null. The planner can make several, and owns only its last. */
    @Nullable
    String authorOf(CommitHistory.Commit commit) {
        TaskState owner = ownerOf(commit);
        if (owner != null) {
            return owner.id();
        }
        return byPlanner.contains(commit.id()) ? AgentIds.PLANNER : null;
    }

    /** If the user has edited a task's commit, returns the last one that held only the task's change, or else null. */
    @Nullable
    String unedited(CommitHistory.Commit commit) {
        TaskState owner = ownerOf(commit);
        if (owner == null) {
            return null;
        }
        String original = run.rework().uneditedCommit(owner);
        return edited.computeIfAbsent(commit.id(), id -> !isCopy(commit, original)) ? original : null;
    }

    /** Returns whether a commit makes the same change as the original, as it does after a rebase. */
    private boolean isCopy(CommitHistory.Commit commit, String original) {
        if (commit.id().equals(original)) {
            return true;
        } else if (!git.exists(original)) {
            return false;
        }
        Commits.Merge copy = git.merge(original + "^", commit.parents().get(0), original);
        return copy.clean() && git.paths(commit.id(), copy.tree()).isEmpty();
    }

    /** Names a commit for the user. */
    String describe(CommitHistory.Commit commit) {
        TaskState task = ownerOf(commit);
        return task != null
                ? "the commit of the task '" + task.id() + "'"
                : "the commit "
                        + commit.id().substring(0, Math.min(8, commit.id().length())) + " ("
                        + Text.line(commit.message().lines().findFirst().orElse(""), 72) + ")";
    }
}
