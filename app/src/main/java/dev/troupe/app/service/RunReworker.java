package dev.troupe.app.service;

import dev.troupe.coordinator.landing.Rework;
import dev.troupe.coordinator.launch.Launcher;
import dev.troupe.coordinator.launch.RecoveredRun;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Changes work that has landed. Each method returns the run ready to be driven, with its own options except for those
 * that the user has given anew. It throws a {@code ReplayConflict} if a commit is in the way, and changes nothing then.
 */
public final class RunReworker {
    private static final int MAX_ADVICE_CHARACTERS = 8000;

    private final Repository repository;
    private final RunStarter starter;
    private final Function<RunState, RunEnvironment> environmentOf;

    RunReworker(Repository repository, RunStarter starter, Function<RunState, RunEnvironment> environmentOf) {
        this.repository = repository;
        this.starter = starter;
        this.environmentOf = environmentOf;
    }

    /** Replays the run's branch on {@code ref}, which becomes its base. */
    public PreparedRun onto(RunFolder folder, String ref, boolean retry) throws IOException {
        Git.Result<String> found =
                repository.git().attempt("rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}");
        String commit = found.output().strip();
        if (found.exit() != 0 || !Git.isObjectId(commit)) {
            throw new UserError("--onto needs a commit, and '" + Text.line(ref, 100)
                    + "' names none in this repository. Give a branch, a tag or a commit's id, after a git fetch if"
                    + " it is a remote's.");
        }
        RecoveredRun recovered = RunStarter.readStopped(folder);
        return commit.equals(recovered.state().start().base())
                ? starter.resume(folder, retry, null, environmentOf)
                : rework(folder, recovered, retry, new Rework.Onto(commit));
    }

    /** @param advice what an agent is to do differently, or null to run the task as it is */
    public PreparedRun redo(RunFolder folder, String task, @Nullable String advice) {
        if (advice != null && (advice.isBlank() || advice.length() > MAX_ADVICE_CHARACTERS)) {
            throw new UserError("the text for the agent is 1 to " + Text.count(MAX_ADVICE_CHARACTERS, "character")
                    + ". Leave it out to run the task as it is.");
        }
        return rework(
                folder,
                RunStarter.readStopped(folder),
                false,
                new Rework.Redo(task, advice == null ? null : advice.strip()));
    }

    public PreparedRun drop(RunFolder folder, String task) {
        return rework(folder, RunStarter.readStopped(folder), false, new Rework.Drop(task));
    }

    private PreparedRun rework(RunFolder folder, RecoveredRun recovered, boolean retry, Rework request) {
        Launcher launcher = starter.launcher(environmentOf.apply(recovered.state()));
        return PreparedRun.of(launcher.rework(folder, recovered, retry, request));
    }
}
