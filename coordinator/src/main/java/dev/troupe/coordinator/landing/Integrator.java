package dev.troupe.coordinator.landing;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.BranchSet;
import dev.troupe.state.event.RunEvent.LandingDeferred;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.event.RunEvent.LandingStaged;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Commits;
import dev.troupe.workspace.git.MarkerlessConflicts;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Merges finished work and moves the run's branch. */
public final class Integrator {
    /** Each costs a git process. */
    private static final int MAX_TRACED_FILES = 10;

    private final String run;
    private final String branchName;
    private final LandingGit history;

    public Integrator(Repository repository, String run) {
        this(
                new RepositoryLandingGit(repository.commits(), new MarkerlessConflicts(repository), repository.refs()),
                run,
                repository.runs().branchOf(run));
    }

    public Integrator(LandingGit history, String run) {
        this(history, run, Refs.branchOf(run));
    }

    private Integrator(LandingGit history, String run, String branchName) {
        this.branchName = branchName;
        this.run = run;
        this.history = history;
    }

    public List<EventDraft> stage(Job.Stage job) {
        List<EventDraft> facts = new ArrayList<>();
        Set<String> mending = new HashSet<>(job.mending());
        String top = job.tip();
        for (Job.Candidate work : job.candidates()) {
            Commits.Merge merge = history.merge(work.base(), top, work.snapshot());
            List<FileChange> changes = merge.clean() ? history.changes(top, merge.tree()) : List.of();
            List<String> repeated = merge.clean() ? repeated(work, top, merge, changes) : List.of();
            if (!repeated.isEmpty()) {
                merge = new Commits.Merge(merge.tree(), false, repeated, "Another task made the same change first.");
            }
            if (!merge.clean()) {
                // A conflict is resolved against landed work only, so one with this batch waits for the next batch.
                if (top.equals(job.tip())) {
                    RunEvent outcome = conflict(job.tip(), work, merge, mending);
                    facts.add(new EventDraft(work.task(), outcome));
                    if (outcome instanceof LandingReturned && !work.byCommand().isEmpty()) {
                        // No second run can keep both a deletion and an edit.
                        warnOfLoss(work, job.tip(), new TreeSet<>(merge.deleted()), facts);
                    }
                }
                continue;
            }
            if (work.toKeep() != null && !keepsTheWork(work.task(), work.toKeep(), merge.tree(), changes, facts)) {
                continue;
            }
            if (!changes.isEmpty()) {
                LandingReturned returned = work.returned();
                if (returned != null && !work.byCommand().isEmpty()) {
                    warnOfLoss(work, work.base(), history.overwritten(returned, work.base(), work.snapshot()), facts);
                }
                top = history.create(merge.tree(), work.message(), top);
                facts.add(new EventDraft(work.task(), new LandingStaged(top, changes)));
            } else if (top.equals(job.tip())) {
                facts.add(new EventDraft(work.task(), new TaskClosed(TaskStatus.DONE, null)));
            }
        }
        if (!top.equals(job.tip())) {
            history.pin(Refs.pin(run, "staged"), top);
        }
        return facts;
    }

    /**
     * Returns whether a repair may land. The easiest repair is to take the change back, so one that undoes all of a
     * task with a check is refused. One that puts any file back as it was on the base causes a warning.
     */
    private boolean keepsTheWork(
            String repair, Job.LandedWork landed, String tree, List<FileChange> changes, List<EventDraft> facts) {
        Set<String> differing = Set.copyOf(history.paths(landed.base(), tree));
        List<String> restored = changes.stream()
                .map(FileChange::path)
                .filter(path -> !differing.contains(path))
                .toList();
        for (Map.Entry<String, Set<String>> task : landed.checked().entrySet()) {
            if (Collections.disjoint(differing, task.getValue()) && !Collections.disjoint(task.getValue(), restored)) {
                facts.add(new EventDraft(
                        repair,
                        new TaskClosed(
                                TaskStatus.FAILED,
                                "It undid all that the task '" + task.getKey()
                                        + "' had changed, so it did not land.")));
                return false;
            }
        }
        if (!restored.isEmpty()) {
            facts.add(new EventDraft(
                    null,
                    new RunEvent.RunWarned(repair + " undid the run's change to " + Text.some(restored, 10) + ".")));
        }
        return true;
    }

    /** Names the files in which a command's second run cannot keep both its own change and a sibling's. */
    private void warnOfLoss(Job.Candidate work, String tip, Collection<String> paths, List<EventDraft> facts) {
        Map<String, List<String>> bySibling = paths.stream()
                .limit(MAX_TRACED_FILES)
                .collect(groupingBy(path -> history.lastTaskToChange(tip, path), TreeMap::new, toList()));
        String more = paths.size() > MAX_TRACED_FILES ? " There are " + paths.size() + " such files in all." : "";
        bySibling.forEach((sibling, files) -> {
            String named = Text.some(files, MAX_TRACED_FILES);
            String warning = sibling.isEmpty()
                    ? "the change to " + named + " from the new base, or from a commit of yours, was discarded when "
                            + work.task() + " ran again. Check whether it is still needed."
                    : sibling + " and " + work.task() + " both changed " + named
                            + " in ways that cannot be merged, so only one of the two changes is kept. Check the"
                            + " result, and order the tasks with 'needs'.";
            facts.add(new EventDraft(null, new RunEvent.RunWarned(warning + more)));
        });
    }

    /**
     * Returns the paths in which another task has already made the same change as this command. Two commands that each
     * raise a counter write the same number, and a merge would count only one of them. Git is asked only if a file was
     * merged line by line or did not change.
     */
    private List<String> repeated(Job.Candidate work, String top, Commits.Merge merge, List<FileChange> changes) {
        Set<String> taken = new HashSet<>();
        for (FileChange change : changes) {
            taken.add(change.path());
            Optional.ofNullable(change.from()).ifPresent(taken::add);
        }
        taken.removeAll(merge.combined());
        return top.equals(work.base()) || taken.containsAll(work.byCommand())
                ? List.of()
                : history.repeated(work.base(), top, work.snapshot(), merge);
    }

    private RunEvent conflict(String tip, Job.Candidate work, Commits.Merge merge, Set<String> mending) {
        if (!Collections.disjoint(mending, merge.conflicts())) {
            return new LandingDeferred(merge.conflicts());
        }
        mending.addAll(merge.conflicts());
        // A command is run again from the tip, so it needs no explanation of the conflict.
        Commits.Merge shown = work.byCommand().isEmpty() ? history.forAuthor(tip, work.snapshot(), merge) : merge;
        return giveBack(work.task(), tip, shown.tree(), work.snapshot(), shown.conflicts(), shown.messages());
    }

    public List<EventDraft> bounce(Job.Bounce job) {
        return List.of(new EventDraft(
                job.task(),
                giveBack(
                        job.task(),
                        job.tip(),
                        Commits.treeOf(job.commit()),
                        job.ownSnapshot(),
                        List.of(),
                        job.output())));
    }

    /** The second parent keeps the task's earlier snapshots reachable, for forks. */
    private LandingReturned giveBack(
            String task, String tip, String tree, String own, List<String> conflicts, String detail) {
        String snapshot = history.create(tree, "Snapshot\n", tip, own);
        history.pin(Refs.pin(run, "returned/" + task), snapshot);
        return new LandingReturned(tip, snapshot, conflicts, history.paths(own, snapshot), detail);
    }

    /**
     * The staged commits are in the journal already, so this can be repeated after a crash: those that the branch
     * turns out to hold have landed. If the user has moved the branch, the run goes on from there.
     */
    public List<EventDraft> publish(Job.Publish job) {
        String name = branchName;
        Refs.Branch branch = history.branch(name);
        if (branch == null || (job.count() > 0 && branch.commit().equals(job.tip()))) {
            if (branch != null && branch.checkedOutIn() != null) {
                throw checkedOut(name, branch.checkedOutIn());
            }
            List<Job.Staged> landing = job.staged().subList(0, job.count());
            String top =
                    landing.isEmpty() ? job.tip() : landing.get(job.count() - 1).commit();
            if (!history.swap(name, branch == null ? null : job.tip(), top)) {
                return publish(job);
            }
            return landing.isEmpty()
                    ? List.of(new EventDraft(null, new BranchSet(top)))
                    : landing.stream().map(Integrator::landed).toList();
        }
        List<Job.Staged> held = job.staged().stream()
                .takeWhile(staged -> history.isAncestor(staged.commit(), branch.commit()))
                .toList();
        List<EventDraft> facts =
                new ArrayList<>(held.stream().map(Integrator::landed).toList());
        String known = held.isEmpty() ? job.tip() : held.get(held.size() - 1).commit();
        facts.addAll(RestoredChanges.between(history, known, branch.commit(), job.removed()));
        facts.add(new EventDraft(null, new BranchSet(branch.commit())));
        return facts;
    }

    public static UserError checkedOut(String branch, String folder) {
        return new UserError(branch + " is checked out in " + folder
                + ", and Troupe never moves a branch under you. Switch to another branch there, then resume.");
    }

    private static EventDraft landed(Job.Staged staged) {
        return new EventDraft(staged.task(), new TaskLanded(staged.commit(), staged.changes()));
    }
}
