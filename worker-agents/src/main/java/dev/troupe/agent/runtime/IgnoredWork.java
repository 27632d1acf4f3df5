package dev.troupe.agent.runtime;

import dev.troupe.agent.loop.AgentState;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.shell.ShellResult;
import dev.troupe.workspace.worktree.IgnoredSources;
import dev.troupe.workspace.worktree.ProvisionSpec;
import dev.troupe.workspace.worktree.Snapshot;
import dev.troupe.workspace.worktree.Worktree;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;

/**
 * Keeps a task from counting on files that cannot land, which {@link IgnoredSources} finds.
 *
 * <p>A check that has passed beside such files runs again in a clean worktree, which holds only what would land. If it
 * fails there, the cause may also be missing build output. So it runs once more with just those files added, and only
 * if it then passes are they to blame. A task with no check gets a warning that names the files.
 *
 * <p>A check that this has cleared once does not run twice again. From then on such files are set aside before it runs,
 * so that a tool which leaves a new file in each shard costs nothing.
 */
final class IgnoredWork {
    private static final int MAX_RECORDED_PATHS = 100;
    private static final int MAX_NAMES = 10;

    /** @param unlanded the files of this task that neither land nor are made again */
    record Outcome(ShellResult result, List<String> unlanded) {}

    private final RunResources resources;
    private final ProvisionSpec provision;
    private final AgentState state;
    private final IgnoredSources sources;

    IgnoredWork(RunResources resources, ProvisionSpec provision, AgentState state, Worktree worktree) {
        this.resources = resources;
        this.provision = provision;
        this.state = state;
        this.sources = worktree.ignoredSources();
    }

    /**
     * Adds the ignored files that a command wrote to its snapshot. With a check, that waits until the check has passed.
     *
     * @param mayBeEdited which of the provided folders to search
     */
    Snapshot addTo(Snapshot snapshot, Predicate<String> mayBeEdited) throws IOException {
        if (state.assignment().commands().check() != null) {
            return snapshot;
        }
        boolean hasWork = snapshot.commit() != null || !state.snapshot().equals(state.base());
        return snapshot.withUnrecorded(own(sources.find(mayBeEdited), hasWork));
    }

    /** Call it before a check, whose own output is of no concern. */
    List<String> suspects() throws IOException {
        return state.isReadOnly() ? List.of() : sources.find(folder -> true);
    }

    boolean canSetAside(CommandRunner.Request check, List<String> suspects) {
        return sources.canSetAside(check.script(), suspects);
    }

    /** Runs a check without these files. If it fails, the task gets its own files back, so that an agent can add them. */
    Outcome runWithout(Worktree worktree, CommandRunner.Request check, List<String> suspects)
            throws IOException, InterruptedException {
        List<String> own = sources.ofThisTask(suspects);
        sources.setAside(suspects);
        ShellResult result = resources.commands().runStrictly(worktree, check, false);
        List<String> missing = sources.putBack(own);
        if (!hasPassed(result)) {
            return new Outcome(
                    missing.isEmpty() ? result : naming("The check ran without ", missing, result), List.of());
        }
        Outcome outcome = new Outcome(result, own(missing, !state.snapshot().equals(state.base())));
        sources.discard(missing);
        return outcome;
    }

    /** Returns how a check that has passed beside these files ends without them. */
    Outcome confirm(ShellResult passed, CommandRunner.Request check, List<String> suspects)
            throws IOException, InterruptedException {
        // Verify will run setup on the changed files, so that is done here too.
        String head = provision.setup() == null ? state.base() : state.snapshot();
        Worktree clean = resources.pool().lease(head, state.snapshot(), true);
        try {
            if (resources.commands().prepare(clean, provision, true).isPresent()) {
                return new Outcome(passed, own(suspects, true));
            }
            ShellResult without = resources.commands().runStrictly(clean, check, false);
            List<String> missing = sources.notMadeIn(clean.ignoredSources(), suspects);
            boolean hasWork = !state.snapshot().equals(state.base());
            if (hasPassed(without) || missing.isEmpty()) {
                Outcome outcome = new Outcome(passed, own(missing, hasWork));
                sources.discard(missing);
                sources.markCleared(check.script());
                return outcome;
            }
            clean.restore();
            sources.copyTo(clean.ignoredSources(), missing);
            if (hasPassed(resources.commands().runStrictly(clean, check, false))) {
                return new Outcome(naming("The check passes only with ", missing, without), List.of());
            }
            sources.takeForOutput(missing);
            sources.markCleared(check.script());
            return new Outcome(passed, own(missing, hasWork));
        } finally {
            resources.pool().release(clean);
        }
    }

    static boolean hasPassed(ShellResult result) {
        return result.exit() == 0 && !result.timedOut();
    }

    private static ShellResult naming(String opening, List<String> files, ShellResult without) {
        String reason = opening + Text.some(files, MAX_NAMES)
                + ", which git ignores, so that cannot land. Add a file that it needs with git add -f, or have the check build it.";
        return new ShellResult(
                without.exit(), without.timedOut(), without.output().stripTrailing() + "\n" + reason, without.millis());
    }

    /** A task that has nothing else to show is always told of its files. */
    private List<String> own(List<String> paths, boolean hasWork) {
        List<String> own = sources.ofThisTask(paths);
        List<String> unreported = sources.markReported(own);
        return (hasWork ? unreported : own).stream().limit(MAX_RECORDED_PATHS).toList();
    }
}
