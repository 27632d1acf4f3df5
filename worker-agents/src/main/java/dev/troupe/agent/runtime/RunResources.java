package dev.troupe.agent.runtime;

import dev.troupe.agent.files.ToolError;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.config.settings.Secrets;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.Assignment;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.Sandbox;
import dev.troupe.workspace.shell.Shell;
import dev.troupe.workspace.worktree.Scope;
import dev.troupe.workspace.worktree.Snapshot;
import dev.troupe.workspace.worktree.Worktree;
import dev.troupe.workspace.worktree.WorktreePool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the agents of one run share on this machine.
 *
 * @param usersCheckout the path by which prompts and the output of verify know the files. On a node it is not the repository's.
 */
public record RunResources(
        Repository repository,
        Path usersCheckout,
        RunFolder run,
        WorktreePool pool,
        CommandRunner commands,
        Secrets secrets,
        SecretFiles secretFiles,
        SecretScanner secretScanner,
        TrackedScripts scripts,
        KnowledgeStore knowledge,
        BlockingExecutors workers,
        ExternalTools externalTools)
        implements AutoCloseable {

    /** Opens them for work that is no part of the run, so its commands are neither logged nor journalled. */
    public static RunResources open(
            Repository repository,
            RunFolder run,
            Secrets secrets,
            Sandbox sandbox,
            KnowledgeStore knowledge,
            ExternalTools externalTools) {
        return open(repository, run, secrets, sandbox, knowledge, externalTools, CommandObserver.NONE);
    }

    public static RunResources open(
            Repository repository,
            RunFolder run,
            Secrets secrets,
            Sandbox sandbox,
            KnowledgeStore knowledge,
            ExternalTools externalTools,
            CommandObserver observer) {
        return new RunResources(
                repository,
                repository.checkout(),
                run,
                new WorktreePool(repository, sandbox),
                new CommandRunner(new Shell(secrets, sandbox), run.output(), secrets, observer),
                secrets,
                new SecretFiles(repository, secrets),
                new SecretScanner(repository, secrets),
                new TrackedScripts(repository),
                knowledge,
                new BlockingExecutors(),
                externalTools);
    }

    public RunResources standingFor(Path checkout) {
        return new RunResources(
                repository,
                checkout,
                run,
                pool,
                commands,
                secrets,
                secretFiles,
                secretScanner,
                scripts,
                knowledge,
                workers,
                externalTools);
    }

    /** The same, for an agent that has its own way to the memories and the tools of other programs. */
    public RunResources servedBy(KnowledgeStore ownKnowledge, ExternalTools ownTools) {
        return new RunResources(
                repository,
                usersCheckout,
                run,
                pool,
                commands,
                secrets,
                secretFiles,
                secretScanner,
                scripts,
                ownKnowledge,
                workers,
                ownTools);
    }

    /** @param byModel whether the change is a model's doing, which keeps it away from the scripts of the checks */
    Scope scopeOf(AgentState state, boolean byModel) {
        Assignment.Bounds bounds = state.assignment().bounds();
        return new Scope(bounds, state.conflicts(), byModel ? scripts.in(state.base(), bounds.scripts()) : Set.of());
    }

    /** Records what a call has changed, or undoes all of it if it has put a secret into a file that would land. */
    Snapshot snapshot(AgentState state, Scope scope, Worktree worktree, @Nullable String only) throws IOException {
        String ref = Refs.work(run.id(), state.id(), state.attempt());
        if (state.assignment().commands().run() != null) {
            worktree.expectMoreCommands();
        }
        Snapshot snapshot = worktree.snapshot(scope, only, ref);
        List<String> leaks = secretScanner.leaks(worktree.folder(), snapshot.changed(), state.base());
        if (leaks.isEmpty()) {
            return snapshot;
        }
        repository.refs().set(ref, state.snapshot());
        worktree.moveTo(state.base(), state.snapshot(), false);
        String complaint = secrets.redact("That put a secret into " + Text.some(leaks, 5)
                + ", so all that it changed was undone. Use a placeholder, or read the value from the environment.");
        if (only != null) {
            throw new ToolError(complaint);
        }
        return Snapshot.refused(complaint);
    }

    @Override
    public void close() {
        workers.close();
        externalTools.close();
        pool.close();
    }
}
