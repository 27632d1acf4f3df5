package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.BranchRewritten;
import dev.troupe.state.event.RunEvent.BranchRewritten.Cause;
import dev.troupe.state.event.RunEvent.BranchRewritten.TakenOff;
import dev.troupe.state.event.RunEvent.BranchSet;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.event.RunEvent.RunResumed;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.event.RunEvent.TaskSharded;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;

/**
 * What is left to do after the user has moved the run onto a new base, or has redone or dropped a task. It is
 * immutable: a change is made to a copy.
 */
public final class ReworkState {
    static final ReworkState NONE = new ReworkState();

    /**
     * A task's landed commit, which was taken off the branch and is to land again.
     *
     * @param spec the task that made it. If a new plan changes the task, the commit is not used.
     * @param after the tasks that have to end first
     */
    public record Carried(Plan.Task spec, String parent, String commit, List<String> after) {}

    /** A task's landed commit, which was taken off the branch for good: the task was dropped, or else redone. */
    public record Removed(String commit, List<FileChange> changes, boolean dropped) {}

    private @Nullable BranchRewritten last;
    private boolean moved = true;
    private boolean repairs = true;
    private PMap<Long, String> oldTips = HashTreePMap.empty();
    private PMap<String, Carried> carried = HashTreePMap.empty();
    private PMap<String, PSet<String>> newFiles = HashTreePMap.empty();
    private PMap<String, String> patches = HashTreePMap.empty();
    private PMap<String, String> unedited = HashTreePMap.empty();
    private PMap<String, Removed> removed = HashTreePMap.empty();

    private ReworkState() {}

    private ReworkState copy() {
        ReworkState next = new ReworkState();
        next.last = last;
        next.moved = moved;
        next.repairs = repairs;
        next.oldTips = oldTips;
        next.carried = carried;
        next.newFiles = newFiles;
        next.patches = patches;
        next.unedited = unedited;
        next.removed = removed;
        return next;
    }

    /** Returns the rewrite that is in the journal while the branch may not have moved yet, or null. */
    public @Nullable BranchRewritten pending() {
        return moved ? null : last;
    }

    /** Whether the last rewrite left the branch at this commit. */
    public boolean leftBranchAt(String commit) {
        return last != null && last.to().equals(commit);
    }

    /** A repair would put a dropped change back, so none runs until the user retries or reworks the run. */
    public boolean allowsRepairs() {
        return repairs;
    }

    /** Returns the branch's tip before each rewrite, by the seq of the rewrite's entry. */
    public Map<Long, String> oldTips() {
        return oldTips;
    }

    public @Nullable Carried carried(TaskState task) {
        Carried work = carried.get(task.id());
        return work != null && work.spec().equals(task.spec()) ? work : null;
    }

    /** Returns the only files that a task's next listing may take, or null if it is not catching up with a base. */
    public @Nullable Set<String> newFiles(String task) {
        return newFiles.get(task);
    }

    /** Returns what a task had landed before the user asked for it to be redone, or null. */
    public @Nullable String undonePatch(String task) {
        return patches.get(task);
    }

    /** Returns the last commit of a landed task that held its change with no edit of the user's. */
    public String uneditedCommit(TaskState task) {
        return unedited.getOrDefault(task.id(), requireNonNull(task.landing().commit()));
    }

    /** Returns the commit that a drop or a redo last took off, by its task. */
    public Map<String, Removed> removed() {
        return removed;
    }

    /** @param tasks the tasks before this entry */
    ReworkState apply(JournalEntry entry, TaskTable tasks) {
        Event event = entry.event();
        if (event instanceof BranchRewritten rewrite) {
            return rewritten(entry.seq(), rewrite, tasks);
        } else if (last == null) {
            return this;
        }
        ReworkState next = copy();
        if (event instanceof BranchSet) {
            next.moved = true;
        } else if (event instanceof RunResumed resumed) {
            next.repairs |= resumed.retry() || resumed.plan() != null;
        } else if (event instanceof PlanAccepted) {
            next.newFiles = HashTreePMap.empty();
            next.carried = carried.minus(AgentIds.PLANNER);
        } else if (entry.agent() != null) {
            next.applyToTask(entry.agent(), event);
        }
        return next;
    }

    private void applyToTask(String task, Event event) {
        boolean done = event instanceof TaskClosed closed && closed.status() == TaskStatus.DONE;
        if (event instanceof TaskLanded landed && !carried.containsKey(task)) {
            // A task that catches up may create or rename files that a later task has to take.
            List<String> created = pathsOf(landed.changes(), false);
            newFiles.forEach((waiting, files) -> newFiles = newFiles.plus(waiting, files.plusAll(created)));
        }
        if (event instanceof TaskLanded) {
            Removed work = removed.get(task);
            removed = work != null && work.dropped() ? removed.minus(task) : removed;
            unedited = unedited.minus(task);
        }
        if (done || event instanceof TaskSharded) {
            newFiles = newFiles.minus(task);
        }
        if (done || event instanceof TaskLanded) {
            patches = patches.minus(task);
        }
        if (done
                || event instanceof TaskLanded
                || event instanceof LandingReturned
                || event instanceof AgentEvent.AgentAssigned) {
            carried = carried.minus(task);
        }
    }

    private ReworkState rewritten(long seq, BranchRewritten rewrite, TaskTable tasks) {
        ReworkState next = copy();
        next.last = rewrite;
        next.moved = false;
        next.repairs = rewrite.cause() != Cause.DROP;
        next.oldTips = oldTips.plus(seq, rewrite.from());
        for (BranchRewritten.Replayed copy : rewrite.replayed()) {
            next.unedited = copy.unedited() == null
                    ? next.unedited.minus(copy.task())
                    : next.unedited.plus(copy.task(), copy.unedited());
        }
        for (TakenOff work : rewrite.takenOff()) {
            String task = work.task();
            if (rewrite.cause() != Cause.ONTO) {
                next.noteRemoved(tasks.get(task), work.commit(), rewrite.cause() == Cause.DROP);
            }
            next.carried = rewrite.cause() == Cause.ONTO
                    ? next.carried.plus(
                            task,
                            new Carried(
                                    tasks.get(task).spec(),
                                    requireNonNull(work.parent()),
                                    requireNonNull(work.commit()),
                                    work.after()))
                    : next.carried.minus(task);
            next.patches = work.patch() == null ? next.patches : next.patches.plus(redoneAs(task), work.patch());
        }
        for (String task : rewrite.relisted()) {
            Plan.Task spec = tasks.get(task).spec();
            // A task with rounds is done only when its command names no file at all, so nothing limits its listing.
            if (!spec.hasRounds()) {
                List<String> paths = pathsOf(rewrite.baseChanges(), searches(requireNonNull(spec.each())));
                PSet<String> earlier = newFiles.getOrDefault(task, HashTreePSet.empty());
                next.newFiles = next.newFiles.plus(task, earlier.plusAll(paths));
            }
        }
        return next;
    }

    /** @param commit null if the task had none on the branch, as when it was taken off before */
    private void noteRemoved(TaskState task, @Nullable String commit, boolean dropped) {
        Removed earlier = removed.get(task.id());
        if (commit != null) {
            removed = removed.plus(task.id(), new Removed(commit, task.landing().changes(), dropped));
        } else if (earlier != null) {
            removed = removed.plus(task.id(), new Removed(earlier.commit(), earlier.changes(), dropped));
        }
    }

    /** Returns the id under which a task is redone. The planner only plans, so another agent redoes its own changes. */
    public static String redoneAs(String task) {
        return task.equals(AgentIds.PLANNER) ? task + "-redo" : task;
    }

    /** Whether a file's content decides if the task takes it, so that a changed file may need the task again. */
    public static boolean searches(Plan.Each each) {
        return each.grep() != null || each.from() != null;
    }

    /** Returns the paths that these changes have created, and those that they have modified if asked. */
    public static List<String> pathsOf(List<FileChange> changes, boolean modified) {
        return changes.stream()
                .filter(change -> change.type() != FileChange.Type.DELETED
                        && (modified || change.type() != FileChange.Type.MODIFIED))
                .map(FileChange::path)
                .toList();
    }
}
