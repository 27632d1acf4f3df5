package dev.troupe.coordinator.landing;

import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.model.FileChange;
import dev.troupe.workspace.git.Commits;
import dev.troupe.workspace.git.MarkerlessConflicts;
import dev.troupe.workspace.git.Refs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of {@link Commits}, {@link MarkerlessConflicts} and {@link Refs} that landing needs, so that a simulation can stand in for git. */
public interface LandingGit {
    Commits.Merge merge(String base, String ours, String theirs);

    List<String> repeated(String base, String ours, String theirs, Commits.Merge merge);

    Commits.Merge forAuthor(String ours, String theirs, Commits.Merge merge);

    /** The conflicts that a command's second run has overwritten with the result of its first. */
    List<String> overwritten(LandingReturned returned, String base, String snapshot);

    /** The task whose commit last changed a file, or "" if it was no task's. */
    String lastTaskToChange(String commit, String path);

    List<FileChange> changes(String from, String to);

    List<String> paths(String from, String to);

    String create(String tree, String message, String... parents);

    boolean isAncestor(String ancestor, String descendant);

    /** Git may have pruned a commit that no ref holds any more. */
    default boolean exists(String commit) {
        return isAncestor(commit, commit);
    }

    void pin(String ref, String commit);

    Refs.@Nullable Branch branch(String name);

    /** Returns false, with nothing changed, if someone else has moved or made the branch. */
    boolean swap(String name, @Nullable String from, String to);
}
