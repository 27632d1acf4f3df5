package dev.troupe.coordinator.landing;

import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.model.FileChange;
import dev.troupe.workspace.git.Commits;
import dev.troupe.workspace.git.GitFailure;
import dev.troupe.workspace.git.MarkerlessConflicts;
import dev.troupe.workspace.git.Refs;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Carries out landing's git operations in a real repository. */
record RepositoryLandingGit(Commits commits, MarkerlessConflicts conflicts, Refs refs) implements LandingGit {
    @Override
    public Commits.Merge merge(String base, String ours, String theirs) {
        return commits.merge(base, ours, theirs);
    }

    @Override
    public List<String> repeated(String base, String ours, String theirs, Commits.Merge merge) {
        return conflicts.repeated(base, ours, theirs, merge);
    }

    @Override
    public Commits.Merge forAuthor(String ours, String theirs, Commits.Merge merge) {
        return conflicts.forAuthor(ours, theirs, merge);
    }

    @Override
    public List<String> overwritten(LandingReturned returned, String base, String snapshot) {
        Set<String> paths = new TreeSet<>(returned.conflicts());
        paths.retainAll(Set.copyOf(commits.paths(base, snapshot)));
        // The second parent of a returned snapshot is the work that came back.
        commits.paths(returned.snapshot() + "^2", snapshot).forEach(paths::remove);
        return List.copyOf(paths);
    }

    @Override
    public String lastTaskToChange(String commit, String path) {
        return commits.lastTrailer(commit, path, "Troupe-Task");
    }

    @Override
    public List<FileChange> changes(String from, String to) {
        return commits.changes(from, to);
    }

    @Override
    public List<String> paths(String from, String to) {
        return commits.paths(from, to);
    }

    @Override
    public String create(String tree, String message, String... parents) {
        return commits.create(tree, message, parents);
    }

    @Override
    public boolean isAncestor(String ancestor, String descendant) {
        return commits.isAncestor(ancestor, descendant);
    }

    @Override
    public void pin(String ref, String commit) {
        refs.set(ref, commit);
    }

    @Override
    public Refs.@Nullable Branch branch(String name) {
        return refs.branchToMove(name);
    }

    @Override
    public boolean swap(String name, @Nullable String from, String to) {
        try {
            refs.swap(name, from, to);
            return true;
        } catch (GitFailure e) {
            Refs.Branch now = refs.branch(name);
            if (Objects.equals(now == null ? null : now.commit(), from)) {
                throw e;
            }
            return false;
        }
    }
}
