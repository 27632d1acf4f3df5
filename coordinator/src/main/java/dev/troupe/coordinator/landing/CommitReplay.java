package dev.troupe.coordinator.landing;

import dev.troupe.state.event.RunEvent.BranchRewritten.Replayed;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.run.TaskState;
import dev.troupe.workspace.git.CommitHistory;
import dev.troupe.workspace.git.Commits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stacks copies of commits on a starting commit, as a rebase does. It makes objects and moves no ref. */
final class CommitReplay {
    private final LandingGit git;
    private final CommitHistory history;
    private final List<Replayed> replayed = new ArrayList<>();
    private String top;

    CommitReplay(LandingGit git, CommitHistory history, String start) {
        this.git = git;
        this.history = history;
        this.top = start;
    }

    String top() {
        return top;
    }

    /** Returns the tasks whose commits now have another id, or are no longer needed. */
    List<Replayed> replayed() {
        return replayed;
    }

    /**
     * Puts a commit on top. One whose change is already there is left out.
     *
     * @param task the task that made it, or null if it is the user's
     * @param unedited the task's commit before the user edited it, or null if they have not
     * @return the paths that conflict, in which case nothing was added
     */
    List<String> add(CommitHistory.Commit commit, @Nullable TaskState task, @Nullable String unedited) {
        String parent = commit.parents().get(0);
        if (parent.equals(top)) {
            top = commit.id();
            if (task != null && !top.equals(task.landing().commit())) {
                replayed.add(new Replayed(task.id(), top, git.changes(parent, top), unedited));
            }
            return List.of();
        }
        Commits.Merge merge = git.merge(parent, top, commit.id());
        if (!merge.clean()) {
            return merge.conflicts().isEmpty() ? git.paths(parent, commit.id()) : merge.conflicts();
        }
        List<FileChange> changes = git.changes(top, merge.tree());
        List<String> parents = new ArrayList<>(List.of(top));
        commit.parents().stream()
                .skip(1)
                .filter(merged -> !git.isAncestor(merged, top))
                .forEach(parents::add);
        boolean needed = !changes.isEmpty()
                || parents.size() > 1
                || git.paths(parent, commit.id()).isEmpty();
        if (needed) {
            top = history.copy(commit, merge.tree(), parents);
        }
        if (task != null) {
            replayed.add(new Replayed(task.id(), needed ? top : null, changes, unedited));
        }
        return List.of();
    }

    /** Whether a commit would change nothing on top. */
    boolean holds(CommitHistory.Commit commit) {
        Commits.Merge merge = git.merge(commit.parents().get(0), top, commit.id());
        return merge.clean() && git.paths(top, merge.tree()).isEmpty();
    }
}
