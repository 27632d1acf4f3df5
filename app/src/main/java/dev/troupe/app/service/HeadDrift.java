package dev.troupe.app.service;

import dev.troupe.app.view.NextStep;
import dev.troupe.app.view.NextSteps;
import dev.troupe.app.view.RunView;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import java.util.Map;
import java.util.Optional;

/**
 * The commits that the user's checkout has gained since a run's base.
 *
 * @param ref the branch that is checked out, or HEAD
 */
public record HeadDrift(String ref, int commits) {
    /** Returns nothing if HEAD is not ahead of the base, or if it already holds the run's work. */
    public static Optional<HeadDrift> of(Repository repository, RunView run) {
        if (run.branch() == null) {
            return Optional.empty();
        }
        Git git = repository.git();
        String base = run.state().start().base();
        Git.Result<String> counted = git.attempt("rev-list", "--left-right", "--count", base + "...HEAD", "--");
        if (counted.exit() != 0) {
            return Optional.empty();
        }
        String[] counts = counted.output().strip().split("\t", 2);
        int ahead = Integer.parseInt(counts[1]);
        // A base that holds uncommitted changes is one commit off the user's own history.
        if (ahead == 0 || Integer.parseInt(counts[0]) > 1) {
            return Optional.empty();
        }
        String ref = git.attempt("symbolic-ref", "--quiet", "--short", "HEAD")
                .output()
                .strip();
        boolean merged = !run.tip().equals(base) && repository.commits().isAncestor(run.tip(), "HEAD");
        return merged || ref.equals(run.branch())
                ? Optional.empty()
                : Optional.of(new HeadDrift(ref.isEmpty() ? "HEAD" : ref, ahead));
    }

    public NextStep step(RunView run) {
        return new NextStep(
                NextStep.Kind.CATCH_UP,
                ref + " has " + Text.count(commits, "commit") + " that the run has neither worked on nor verified",
                "troupe resume " + run.state().id() + " --onto " + NextSteps.quoted(ref),
                Map.of("onto", ref, "commits", commits));
    }
}
