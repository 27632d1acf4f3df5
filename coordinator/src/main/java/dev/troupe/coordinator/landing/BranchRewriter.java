package dev.troupe.coordinator.landing;

import static java.util.Objects.requireNonNull;

import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent.BranchRewritten;
import dev.troupe.state.event.RunEvent.BranchRewritten.Cause;
import dev.troupe.state.event.RunEvent.BranchRewritten.TakenOff;
import dev.troupe.state.event.RunEvent.BranchSet;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.ReworkState;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.CommitHistory;
import dev.troupe.workspace.git.GitCommitHistory;
import dev.troupe.workspace.git.MarkerlessConflicts;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a run's branch in two steps. {@link #prepare} makes the new commits and gives the event that describes
 * them. Once that is in the journal, {@link #move} moves the branch, and it can be repeated after a crash.
 */
public final class BranchRewriter {
    private static final int MAX_PATCH_CHARACTERS = 20_000;

    private final LandingGit git;
    private final CommitHistory history;
    private final Integrator integrator;
    private final String branchName;
    private final UnaryOperator<String> redact;

    /** @param redact takes the secrets out of a text that is to be journalled */
    public BranchRewriter(Repository repository, String run, UnaryOperator<String> redact) {
        this(
                new RepositoryLandingGit(repository.commits(), new MarkerlessConflicts(repository), repository.refs()),
                new GitCommitHistory(repository),
                new Integrator(repository, run),
                repository.runs().branchOf(run),
                redact);
    }

    public BranchRewriter(
            LandingGit git,
            CommitHistory history,
            Integrator integrator,
            String branchName,
            UnaryOperator<String> redact) {
        this.git = git;
        this.history = history;
        this.integrator = integrator;
        this.branchName = branchName;
        this.redact = redact;
    }

    /**
     * Returns the events of a rework, for a run that no process is driving. They first bring the journal up to date
     * with the branch, which a crash or the user may have left ahead of it.
     *
     * @throws ReplayConflict if a commit that has to stay does not replay
     */
    public List<EventDraft> prepare(RunState stopped, Rework request, boolean keepGreen) {
        if (!stopped.integration().hasBranch()) {
            throw new UserError("the run " + stopped.id() + " has no branch, so there is nothing to rework.");
        }
        if (stopped.planning().proposed() != null) {
            throw new UserError("the run " + stopped.id()
                    + " has a new plan that has not started. Go on with it first: troupe resume " + stopped.id());
        }
        List<EventDraft> events = new ArrayList<>(catchUp(stopped));
        RunState run = stopped.after(events);
        BranchRewritten rewrite;
        if (request instanceof Rework.Onto onto) {
            rewrite = new BaseChange(git, history, run, onto.commit(), keepGreen).rewrite();
        } else if (request instanceof Rework.Redo redo) {
            rewrite = takeOff(run, redo.task(), Cause.REDO, redo.advice() == null ? null : redact.apply(redo.advice()));
        } else {
            rewrite = takeOff(run, ((Rework.Drop) request).task(), Cause.DROP, null);
        }
        events.add(new EventDraft(null, rewrite));
        return events;
    }

    private List<EventDraft> catchUp(RunState run) {
        Refs.Branch branch = git.branch(branchName);
        if (branch == null) {
            return List.of();
        } else if (branch.checkedOutIn() != null) {
            throw Integrator.checkedOut(branchName, branch.checkedOutIn());
        }
        BranchRewritten pending = run.rework().pending();
        if (pending != null) {
            return move(new Job.MoveBranch(pending.from(), pending.to()));
        }
        List<Job.Staged> staged = run.integration().staged().stream()
                .map(run.tasks()::get)
                .map(task -> new Job.Staged(
                        task.id(),
                        requireNonNull(task.landing().commit()),
                        task.landing().changes()))
                .toList();
        return integrator.publish(
                new Job.Publish(run.integration().tip(), staged, 0, run.rework().removed()));
    }

    private BranchRewritten takeOff(RunState run, String id, Cause cause, @Nullable String advice) {
        List<TaskState> tasks = endedTasks(run, id);
        if (cause == Cause.REDO && id.equals(AgentIds.PLANNER) && run.tasks().find(ReworkState.redoneAs(id)) != null) {
            throw new UserError("the planner's changes were already redone. Name the task '" + ReworkState.redoneAs(id)
                    + "' to redo them once more.");
        }
        Set<String> ids = tasks.stream().map(TaskState::id).collect(Collectors.toSet());
        String tip = run.integration().tip();
        BranchCommits commits =
                new BranchCommits(git, history, run, List.of(run.start().base()));
        CommitReplay replay = new CommitReplay(git, history, commits.start(tip));
        Map<String, String> removed = new HashMap<>();
        for (CommitHistory.Commit commit : commits.all()) {
            TaskState owner = commits.ownerOf(commit);
            String author = commits.authorOf(commit);
            String unedited = commits.unedited(commit);
            if (author != null && ids.contains(author)) {
                if (unedited != null) {
                    throw new ReplayConflict("nothing was changed, because " + commits.describe(commit)
                            + " is no longer the change that Troupe landed, " + unedited
                            + ", and your edit would be lost. Move the edit to a commit of its own first.");
                }
                removed.put(author, commit.id());
                continue;
            }
            List<String> conflicts = replay.add(commit, owner, unedited);
            if (!conflicts.isEmpty()) {
                throw new ReplayConflict("nothing was changed, because " + commits.describe(commit)
                        + " does not replay without '" + id + "'. It conflicts in " + Text.some(conflicts, 5) + ". "
                        + (owner == null
                                ? "Take that commit off the branch first."
                                : "Take that one off first: troupe drop " + run.id() + " " + owner.id()));
            }
        }
        List<TakenOff> takenOff = new ArrayList<>();
        for (TaskState task : tasks) {
            String commit = removed.get(task.id());
            if (commit == null && task.isDone() && task.landing().commit() != null) {
                throw new UserError("the commit of '" + task.id() + "' is not among those of " + branchName
                        + " since the run's base. It was squashed, removed or merged, so undo its change by hand.");
            }
            boolean forAgent =
                    cause == Cause.REDO && (advice != null || task.spec().prompt() != null);
            String patch = commit != null && forAgent
                    ? Text.clipMiddle(redact.apply(history.patch(commit)), MAX_PATCH_CHARACTERS)
                    : null;
            takenOff.add(new TakenOff(task.id(), commit, null, List.of(), patch));
        }
        return new BranchRewritten(
                cause,
                tip,
                replay.top(),
                run.start().base(),
                replay.replayed(),
                takenOff,
                List.of(),
                List.of(),
                advice);
    }

    /** Returns the task or shard of this id, or all shards of the task. */
    private static List<TaskState> endedTasks(RunState run, String id) {
        if (run.start().mode() != RunStarted.Mode.RUN) {
            throw new UserError(run.id() + " is not a run of a plan, so it has no task to redo or drop.");
        }
        List<TaskState> current = run.tasks().listed().stream()
                .filter(task -> task.ending() == null || !task.ending().replaced())
                .toList();
        List<TaskState> named = current.stream()
                .filter(task -> task.id().equals(id) || task.spec().id().equals(id))
                .toList();
        if (named.isEmpty()) {
            throw new UserError("there is no task '" + Text.line(id, 60) + "' in the run " + run.id() + ". It has: "
                    + Text.some(current.stream().map(TaskState::id).toList(), 20));
        }
        for (TaskState task : named) {
            if (!task.status().hasEnded()) {
                throw new UserError("'" + task.id() + "' has not ended. Let it finish with: troupe resume " + run.id()
                        + ", or stop it with: troupe cancel " + run.id() + " " + task.id());
            }
        }
        return named;
    }

    /** Moves the branch to a rewrite. Commits that the user has added to the old tip since then are taken along. */
    public List<EventDraft> move(Job.MoveBranch job) {
        Refs.Branch branch = git.branch(branchName);
        String now = branch == null ? null : branch.commit();
        if (now != null && hasMoved(job, now)) {
            return List.of(new EventDraft(null, new BranchSet(now)));
        } else if (branch != null && branch.checkedOutIn() != null) {
            throw Integrator.checkedOut(branchName, branch.checkedOutIn());
        }
        CommitReplay replay = new CommitReplay(git, history, job.to());
        if (now != null && !now.equals(job.from())) {
            boolean replays = git.isAncestor(job.from(), now)
                    && history.commits(now, List.of(job.from())).stream()
                            .allMatch(commit -> replay.add(commit, null, null).isEmpty());
            if (!replays) {
                throw new UserError(branchName + " was changed while it was being rewritten, and those changes do not"
                        + " replay. Keep them on another branch (git branch mine " + branchName
                        + "), put this one back (git branch -f " + branchName + " " + job.from() + "), then resume.");
            }
        }
        return git.swap(branchName, now, replay.top())
                ? List.of(new EventDraft(null, new BranchSet(replay.top())))
                : move(job);
    }

    /** One of the two tips may hold the other, as when the last commit is dropped. The newer one then decides. */
    private boolean hasMoved(Job.MoveBranch job, String now) {
        return git.isAncestor(job.to(), now)
                && (!git.isAncestor(job.from(), now) || git.isAncestor(job.from(), job.to()));
    }
}
