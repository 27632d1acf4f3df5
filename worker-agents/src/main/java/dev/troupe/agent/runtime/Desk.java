package dev.troupe.agent.runtime;

import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.workspace.Worktree;
import dev.troupe.agent.workspace.WorktreePool;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The worktree that one agent holds. It is leased at the first call that needs files. A read-only agent shares one
 * with all readers of its commit until it runs a command.
 */
final class Desk {
    private final WorktreePool pool;
    private @Nullable Worktree own;
    private @Nullable Worktree shared;
    private String sharedCommit = "";
    private boolean busy;
    private boolean closed;

    Desk(WorktreePool pool) {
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
        return own;
    }

    Worktree toRead(AgentState state) throws IOException {
        if (own != null || !state.isReadOnly()) {
            return toChange(state);
        }
        if (shared == null) {
            shared = pool.share(state.snapshot());
            sharedCommit = state.snapshot();
        }
        return shared;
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
