package dev.troupe.agent.runtime;

import dev.troupe.agent.loop.AgentState;
import dev.troupe.workspace.worktree.Worktree;
import dev.troupe.workspace.worktree.WorktreePool;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The worktree that one agent holds. It is leased at the first call that needs files. A read-only agent shares one
 * with all readers of its commit until it runs a command.
 */
final class WorktreeLease {
    private final WorktreePool pool;
    private @Nullable Worktree own;
    private @Nullable Worktree shared;
    private String sharedCommit = "";
    private boolean busy;
    private boolean closed;

    WorktreeLease(WorktreePool pool) {
        this.pool = pool;
    }

    /** Runs work that uses this desk. If the desk is closed meanwhile, its worktree goes back only afterwards. */
    <T> T use(Callable<T> work) throws Exception {
        synchronized (this) {
            if (closed) {
                throw new CancellationException();
            }
            busy = true;
        }
        try {
            return work.call();
        } finally {
            synchronized (this) {
                busy = false;
                if (closed) {
                    release();
                }
            }
        }
    }

    Worktree toChange(AgentState state) throws IOException {
        if (own == null) {
            unshare();
            own = pool.lease(state.base(), state.snapshot(), false);
        }
        return present(own, state.base(), state.snapshot());
    }

    Worktree toRead(AgentState state) throws IOException {
        if (own != null || !state.isReadOnly()) {
            return toChange(state);
        }
        if (shared == null) {
            shared = pool.share(state.snapshot());
            sharedCommit = state.snapshot();
        }
        return present(shared, sharedCommit, sharedCommit);
    }

    /** Someone can delete a worktree during a run. The next snapshot would take that for the agent's work. */
    private static Worktree present(Worktree worktree, String base, String snapshot) throws IOException {
        if (!Files.isDirectory(worktree.folder())) {
            worktree.moveTo(base, snapshot, false);
        }
        return worktree;
    }

    synchronized void close() {
        closed = true;
        if (!busy) {
            release();
        }
    }

    private void release() {
        unshare();
        if (own != null) {
            pool.release(own);
            own = null;
        }
    }

    private void unshare() {
        if (shared != null) {
            pool.unshare(sharedCommit);
            shared = null;
        }
    }
}
