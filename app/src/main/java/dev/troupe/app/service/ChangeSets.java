package dev.troupe.app.service;

import dev.troupe.app.service.ChangeQuery.Writer;
import dev.troupe.app.service.FileAuthors.Author;
import dev.troupe.app.view.RunView;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Lazy;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.DiffSelection.Step;
import dev.troupe.workspace.git.Repository;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the sets of changes that were asked for last, so that a page which polls does not have git read them again. It
 * is thread-safe.
 */
public final class ChangeSets {
    private static final int MAX_KEPT_SETS = 6;

    /** A set that took longer than this to read is not read again at each landing of a live run. */
    private static final long MAX_QUICK_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** Such a set is kept for this many times as long as it took to read. */
    private static final int SLOW_SET_LIFETIME_FACTOR = 5;

    /**
     * Whose changes are wanted. With every part null, it is the whole run's.
     *
     * @param id a task, a shard or another agent
     * @param latestOnly whether only the agent's latest work counts, and not every commit that it has landed
     * @param undone a commit of that task which a redo or a drop took off the branch
     */
    public record Whose(
            @Nullable String id,
            boolean latestOnly,
            @Nullable Writer by,
            @Nullable String undone) {}

    /** @param current false if the run has changed more since the set was read */
    public record Found(ChangeSet set, boolean current) {}

    private record Key(String run, Whose whose) {}

    private record Kept(String version, long sinceNanos, ChangeSet set) {}

    /** Who changed each file of a branch. The sets of one tip share it. */
    private record BranchAuthors(String run, String tip, Supplier<FileAuthors> authors) {}

    private final RunService service;
    private final Repository repository;
    private final Map<Key, Kept> kept = new LinkedHashMap<>(MAX_KEPT_SETS, 1, true);
    private volatile @Nullable BranchAuthors lastAuthors;

    public ChangeSets(RunService service) {
        this.service = service;
        this.repository = service.repository();
    }

    public Found of(RunView run, Whose whose) {
        Key key = new Key(run.state().id(), whose);
        String version = version(run, whose.id());
        Kept known;
        synchronized (kept) {
            known = kept.get(key);
        }
        if (known != null && (known.version().equals(version) || isTooSoon(run, known))) {
            return new Found(known.set(), known.version().equals(version));
        }
        ChangeSet set = select(run, whose);
        synchronized (kept) {
            kept.put(key, new Kept(version, System.nanoTime(), set));
            if (kept.size() > MAX_KEPT_SETS) {
                kept.remove(kept.keySet().iterator().next());
            }
        }
        return new Found(set, true);
    }

    /** Returns a text that differs whenever the set would. It needs no git. */
    private static String version(RunView run, @Nullable String id) {
        AgentView agent = id == null ? null : run.state().agents().find(id);
        TaskState task = id == null ? null : run.state().tasks().find(id);
        return run.tip() + (agent == null ? "" : agent.base() + agent.snapshot()) + (task == null ? "" : task.phase());
    }

    private static boolean isTooSoon(RunView run, Kept known) {
        long spent = known.set().spentNanos();
        return run.status() == RunStatus.RUNNING
                && spent > MAX_QUICK_NANOS
                && System.nanoTime() - known.sinceNanos() < spent * SLOW_SET_LIFETIME_FACTOR;
    }

    private ChangeSet select(RunView run, Whose whose) {
        RunState state = run.state();
        String id = whose.id();
        if (whose.undone() != null) {
            if (!repository.commits().exist(List.of(whose.undone()))) {
                throw new UserError("gc has freed the commit that was taken off the run " + state.id() + ".");
            }
            List<Step> steps = List.of(step(whose.undone() + "^", whose.undone()));
            return new ChangeSet(repository, steps, false, change -> List.of(new Author(id, null)));
        }
        TaskState task = id == null ? null : state.tasks().find(id);
        boolean sharded = id != null && !state.tasks().shardsOf(id).isEmpty();
        boolean latestOnly = whose.latestOnly() && whose.by() == null && !sharded;
        RunChanges changes = service.changesOf(run);
        List<Step> steps;
        if (latestOnly) {
            DiffRange range = service.diffRange(run, id);
            steps = List.of(step(range.from(), range.to()));
        } else {
            steps = changes.select(new ChangeQuery(id, whose.by(), List.of())).steps();
        }
        if (id == null || sharded || (task != null && hasLanded(task, latestOnly, changes.commits()))) {
            Supplier<FileAuthors> authors = authors(run, changes.commits());
            return new ChangeSet(
                    repository, steps, true, change -> authors.get().of(change));
        }
        return new ChangeSet(
                repository,
                steps,
                task == null ? null : false,
                change -> List.of(FileAuthors.authorOf(state, id, change)));
    }

    /** A chat that is in its next turn is not done, yet its earlier turns are on the branch. */
    private static boolean hasLanded(TaskState task, boolean latestOnly, RunCommits own) {
        return (task.isDone() && !task.spec().readOnly())
                || (!latestOnly
                        && own.commits().stream()
                                .anyMatch(commit -> commit.task().equals(task.id())));
    }

    private Step step(String from, String to) {
        return new Step(repository.git().text("rev-parse", "--verify", from), to);
    }

    private Supplier<FileAuthors> authors(RunView run, RunCommits own) {
        BranchAuthors last = lastAuthors;
        if (last == null || !last.run().equals(run.state().id()) || !last.tip().equals(run.tip())) {
            last = new BranchAuthors(
                    run.state().id(), run.tip(), Lazy.of(() -> new FileAuthors(repository.git(), run.state(), own)));
            lastAuthors = last;
        }
        return last.authors();
    }
}
