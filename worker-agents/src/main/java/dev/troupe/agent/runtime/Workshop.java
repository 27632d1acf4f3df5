package dev.troupe.agent.runtime;

import dev.troupe.agent.git.Refs;
import dev.troupe.agent.git.Repository;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.shell.Sandbox;
import dev.troupe.agent.shell.Shell;
import dev.troupe.agent.workspace.Scope;
import dev.troupe.agent.workspace.Snapshot;
import dev.troupe.agent.workspace.Worktree;
import dev.troupe.agent.workspace.WorktreePool;
import dev.troupe.config.Secrets;
import dev.troupe.state.RunFolder;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the agents of one run share on this machine.
 *
 * @param usersCheckout the path by which prompts and the output of verify know the files. On a node it is not the repository's.
 */
public record Workshop(
        Repository repository,
        Path usersCheckout,
        RunFolder run,
        WorktreePool pool,
        Commands commands,
        Secrets secrets,
        Knowledge knowledge,
        Workers workers,
        ExternalTools externalTools)
        implements AutoCloseable {

    public static Workshop open(
            Repository repository,
            RunFolder run,
            Secrets secrets,
            Sandbox sandbox,
            Knowledge knowledge,
            ExternalTools externalTools) {
        return new Workshop(
                repository,
                repository.checkout(),
                run,
                new WorktreePool(repository),
                new Commands(new Shell(secrets, sandbox), run.output()),
                secrets,
                knowledge,
                new Workers(),
                externalTools);
    }

    public Workshop standingFor(Path checkout) {
        return new Workshop(repository, checkout, run, pool, commands, secrets, knowledge, workers, externalTools);
    }

    static Scope scopeOf(AgentState state) {
        return new Scope(state.assignment().bounds(), state.conflicts());
    }

    Snapshot snapshot(AgentState state, Worktree worktree, @Nullable String only) throws IOException {
        return worktree.snapshot(scopeOf(state), only, Refs.work(run.id(), state.id(), state.attempt()));
    }

    @Override
    public void close() {
        workers.close();
        externalTools.close();
        pool.close();
    }
}
