package dev.troupe.app.cli;

import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.worktree.WorktreePool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

final class GcCommand implements Command {
    private static final long START_GRACE_NANOS = 3_000_000_000L;

    @Override
    public String name() {
        return "gc";
    }

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Free disk: idle worktrees, and the branches and snapshots of merged runs.")
                .argument("RUN", "0..*", "Delete this run whole: its journal, its branch and its unmerged work.")
                .examples("gc", "gc k3f9");
    }

    @Override
    public int run(Invocation invocation) throws IOException {
        Repository repository = invocation.repository();
        List<RunFolder> named = invocation.arguments().stream()
                .map(invocation.runs()::find)
                .distinct()
                .toList();
        named.forEach(run -> checkRemovable(repository, run));
        long freed = 0;
        for (RunFolder run : named) {
            freed += Folders.bytes(run.path());
            repository.refs().deleteAll(repository.refs().pins(run.id()).keySet());
            repository.refs().deleteBranch(Refs.branchOf(run.id()));
            run.delete();
        }
        List<String> tidied = new ArrayList<>();
        for (RunFolder run : named.isEmpty() ? invocation.runs().list() : List.<RunFolder>of()) {
            long output = Folders.bytes(run.output());
            if (tidy(invocation, run)) {
                tidied.add(run.id());
                freed += output;
            }
        }
        freed += removeFailedStarts(invocation);
        try (WorktreePool pool = new WorktreePool(repository)) {
            freed += pool.removeIdle();
        }
        List<String> removed = named.stream().map(RunFolder::id).toList();
        if (invocation.json()) {
            invocation
                    .out()
                    .json(Json.object()
                            .put("freed_bytes", freed)
                            .putPOJO("removed", removed)
                            .putPOJO("tidied", tidied));
            return ExitCode.OK;
        }
        invocation
                .out()
                .line(String.format(Locale.ROOT, "Freed %.1f MB.", (double) freed / 1e6)
                        + (removed.isEmpty() ? "" : " Deleted " + Text.some(removed, 10) + ".")
                        + (tidied.isEmpty()
                                ? ""
                                : " Removed the branch and snapshots of " + Text.count(tidied.size(), "merged run")
                                        + "; their journals stay."));
        return ExitCode.OK;
    }

    /** A run that is starting holds its journal within moments. One that has a branch is no failed start. */
    private static long removeFailedStarts(Invocation invocation) {
        List<RunFolder> suspects = invocation.runs().unannounced();
        if (!suspects.isEmpty()) {
            LockSupport.parkNanos(START_GRACE_NANOS);
        }
        Refs refs = invocation.repository().refs();
        long freed = 0;
        for (RunFolder run : suspects) {
            if (!run.isLive()
                    && invocation.runs().unannounced().contains(run)
                    && refs.branch(Refs.branchOf(run.id())) == null) {
                freed += Folders.bytes(run.path());
                refs.clearLocks(run.id());
                refs.deleteAll(refs.pins(run.id()).keySet());
                run.delete();
            }
        }
        return freed;
    }

    private static void checkRemovable(Repository repository, RunFolder run) {
        if (run.isLive()) {
            throw new UserError("the run " + run.id() + " is still running. Stop it first.");
        }
        Refs.Branch branch = repository.refs().branch(Refs.branchOf(run.id()));
        if (branch != null && branch.checkedOutIn() != null) {
            throw new UserError(Refs.branchOf(run.id()) + " is checked out in " + branch.checkedOutIn()
                    + ". Switch to another branch there first.");
        }
    }

    /** Only a run that succeeded, and whose branch one of the user's own holds. Work that never landed stays. */
    private static boolean tidy(Invocation invocation, RunFolder run) {
        Refs refs = invocation.repository().refs();
        Refs.Branch branch = refs.branch(Refs.branchOf(run.id()));
        if (run.isLive() || branch == null || branch.checkedOutIn() != null || !refs.isMerged(branch.commit())) {
            return false;
        }
        RunState state;
        try {
            state = RunState.read(run);
        } catch (UserError e) {
            invocation.err().line("troupe: the run " + run.id() + " is left alone: " + e.getMessage());
            return false;
        }
        if (state.status(false) != RunStatus.SUCCEEDED) {
            return false;
        }
        Set<String> spent = new HashSet<>(List.of(Refs.pin(run.id(), "staged")));
        for (TaskState task : state.tasks().listed()) {
            AgentView agent = state.agents().find(task.id());
            if (task.isDone() && agent != null) {
                spent.addAll(List.of(
                        Refs.work(run.id(), task.id(), agent.attempt()), Refs.pin(run.id(), "returned/" + task.id())));
            }
        }
        spent.retainAll(refs.pins(run.id()).keySet());
        refs.deleteAll(spent);
        refs.deleteBranch(Refs.branchOf(run.id()));
        Folders.delete(run.output());
        return true;
    }
}
