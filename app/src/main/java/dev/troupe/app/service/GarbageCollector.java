package dev.troupe.app.service;

import dev.troupe.state.journal.JournalFailure;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Folders;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.worktree.WorktreePool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Frees the disk that runs no longer need. It deletes unmerged work only if the user has named its run. */
public final class GarbageCollector {
    private static final long START_GRACE_NANOS = 3_000_000_000L;

    /** @param tidied the ids of the merged runs whose branch and snapshots were removed */
    public record Result(long freedBytes, List<String> tidied) {}

    private final Repository repository;
    private final Consumer<String> notice;

    public GarbageCollector(Repository repository, Consumer<String> notice) {
        this.repository = repository;
        this.notice = notice;
    }

    /** Deletes the named runs whole. If none is named, it tidies the runs that have been merged. */
    public Result collect(List<RunFolder> named) throws IOException {
        named.forEach(this::checkRemovable);
        long freed = 0;
        for (RunFolder run : named) {
            freed += Folders.bytes(run.path());
            repository.refs().deleteAll(repository.refs().pins(run.id()).keySet());
            deleteBranch(run);
            deletePieces(run);
            run.delete();
        }
        List<String> tidied = new ArrayList<>();
        for (RunFolder run : named.isEmpty() ? repository.runs().list() : List.<RunFolder>of()) {
            long output = Folders.bytes(run.output()) + Folders.bytes(run.logs());
            if (tidy(run)) {
                tidied.add(run.id());
                freed += output;
            }
        }
        freed += removeFailedStarts();
        try (WorktreePool pool = new WorktreePool(repository)) {
            freed += pool.removeIdle();
        }
        return new Result(freed, tidied);
    }

    /**
     * Removes the folders of runs that never started. A run that is only slow to start will have locked its journal
     * after a short wait, and one that has a branch did start.
     */
    private long removeFailedStarts() {
        List<RunFolder> suspects = repository.runs().unannounced();
        if (!suspects.isEmpty()) {
            LockSupport.parkNanos(START_GRACE_NANOS);
        }
        Refs refs = repository.refs();
        long freed = 0;
        for (RunFolder run : suspects) {
            if (!run.isLive() && repository.runs().unannounced().contains(run) && refs.branch(run.branch()) == null) {
                freed += Folders.bytes(run.path());
                refs.clearLocks(run.id());
                refs.deleteAll(refs.pins(run.id()).keySet());
                run.delete();
            }
        }
        return freed;
    }

    /** The user may have reused a name of their own, so such a branch goes only if it is where the run left it. */
    private void deleteBranch(RunFolder run) {
        Refs.Branch branch = repository.refs().branch(run.branch());
        if (branch == null
                || run.branch().endsWith("/" + run.id())
                || branch.commit().equals(RunState.read(run).integration().tip())) {
            repository.refs().deleteBranch(run.branch());
        } else {
            notice.accept("the branch " + run.branch() + " stays, because it has moved since the run ended.");
        }
    }

    private void deletePieces(RunFolder run) {
        try {
            HandoverState.read(run).deletePieceBranches(repository.refs(), Set.of());
        } catch (UserError | JournalFailure unreadable) {
            // A damaged run must still be deletable, and any pieces of it stay as plain branches.
        }
    }

    private void checkRemovable(RunFolder run) {
        if (run.isLive()) {
            throw new UserError("the run " + run.id() + " is still running. Stop it first.");
        }
        Refs.Branch branch = repository.refs().branch(run.branch());
        if (branch != null && branch.checkedOutIn() != null) {
            throw new UserError(run.branch() + " is checked out in " + branch.checkedOutIn()
                    + ". Switch to another branch there first.");
        }
    }

    /**
     * Tidies a run only if it succeeded and its branch is merged into one of the user's. Work that never landed stays.
     */
    private boolean tidy(RunFolder run) {
        Refs refs = repository.refs();
        Refs.Branch branch = refs.branch(run.branch());
        if (run.isLive() || branch == null || branch.checkedOutIn() != null || !refs.isMerged(branch.commit())) {
            return false;
        }
        RunState state;
        try {
            state = RunState.read(run);
        } catch (UserError e) {
            notice.accept("the run " + run.id() + " is left alone: " + e.getMessage());
            return false;
        }
        boolean own = run.branch().endsWith("/" + run.id())
                || branch.commit().equals(state.integration().tip());
        if (state.status(false) != RunStatus.SUCCEEDED || !own) {
            return false;
        }
        Set<String> unneeded = new HashSet<>(List.of(Refs.pin(run.id(), "staged")));
        for (TaskState task : state.tasks().listed()) {
            AgentView agent = state.agents().find(task.id());
            if (task.isDone() && agent != null) {
                unneeded.addAll(List.of(
                        Refs.work(run.id(), task.id(), agent.attempt()), Refs.pin(run.id(), "returned/" + task.id())));
            }
        }
        unneeded.retainAll(refs.pins(run.id()).keySet());
        refs.deleteAll(unneeded);
        refs.deleteBranch(run.branch());
        Folders.delete(run.output());
        Folders.delete(run.logs());
        return true;
    }
}
