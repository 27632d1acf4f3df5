package dev.troupe.coordinator.machine;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.RunEvent.BranchRewritten;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.BranchState;
import dev.troupe.state.run.ReworkState;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskState.Phase;
import dev.troupe.state.run.TaskTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Brings finished work onto the branch, one commit for each task.
 *
 * <p>Waiting changes are stacked on the tip as a batch. Without {@code keep_green} the batch lands at once. With it
 * the top of the stack is verified; if that is red, the stack is bisected for the first red commit, all under it
 * lands, and all over it is stacked again. So each bad change costs about log N builds, and two changes that are only
 * red together are caught as well.
 */
final class LandingQueue {
    private static final int MAX_IN_BATCH = 512;

    private final DecisionContext now;
    private final BranchState branch;

    LandingQueue(DecisionContext now) {
        this.now = now;
        this.branch = now.state().integration();
    }

    /** Makes the branch and checks the base. Returns whether tasks may start. */
    boolean isOpen() {
        boolean edits = now.state().tasks().edits();
        BranchRewritten rewrite = now.state().rework().pending();
        if (rewrite != null) {
            now.want(new Job.MoveBranch(rewrite.from(), rewrite.to()));
            return false;
        }
        if (edits && !branch.synced()) {
            // A fork can cut the journal inside a batch that is green only as a whole.
            List<Job.Staged> staged = staged();
            int count = now.runPolicy().keepGreen() ? greenPart(staged) : 0;
            publish(staged, count);
            return false;
        }
        if (!edits || now.runPolicy().verify().isEmpty()) {
            return true;
        }
        // A tip from which the user has taken work may be red until that work is back.
        String first = now.runPolicy().keepGreen() && !now.state().rework().leftBranchAt(branch.tip())
                ? branch.tip()
                : now.state().start().base();
        VerifyFinished verdict = now.verify(first, VerifyFinished.Purpose.BASE);
        if (now.runPolicy().keepGreen() && verdict != null && !verdict.green()) {
            now.emit(
                    null,
                    new RunEnded(
                            RunStatus.FAILED,
                            ("keep_green needs a green base, and verify is red before any change. Mend that first, or turn keep_green off. "
                                            + VerdictText.causes(verdict))
                                    .strip(),
                            true));
        }
        return !now.runPolicy().keepGreen() || (verdict != null && verdict.green());
    }

    void advance() {
        List<Job.Staged> staged = staged();
        if (staged.isEmpty()) {
            List<Job.Candidate> candidates =
                    ready().stream().map(this::candidate).toList();
            if (!candidates.isEmpty()) {
                now.want(new Job.Stage(branch.tip(), candidates, mending(false)));
            }
        } else if (now.runPolicy().keepGreen()) {
            bisect(staged);
        } else {
            publish(staged, staged.size());
        }
    }

    private void publish(List<Job.Staged> staged, int count) {
        now.want(new Job.Publish(
                branch.tip(), staged, count, now.state().rework().removed()));
    }

    /** Counts the staged commits up to and including the highest one that is green. */
    private int greenPart(List<Job.Staged> staged) {
        for (int count = staged.size(); count > 0; count--) {
            VerifyFinished verdict = now.verdict(staged.get(count - 1).commit());
            if (verdict != null && verdict.green()) {
                return count;
            }
        }
        return 0;
    }

    private void bisect(List<Job.Staged> staged) {
        int green = greenPart(staged);
        if (green > 0) {
            publish(staged, green);
            return;
        }
        int firstRed = IntStream.range(0, staged.size())
                .filter(place -> now.verdict(staged.get(place).commit()) != null)
                .findFirst()
                .orElse(-1);
        if (firstRed == 0) {
            Job.Staged culprit = staged.get(0);
            String output = VerdictText.failures(
                    requireNonNull(now.verdict(culprit.commit())),
                    now.rules().contextCharacters(Assignment.Duty.EDIT, null) / 8);
            now.want(new Job.Bounce(
                    culprit.task(),
                    branch.tip(),
                    culprit.commit(),
                    now.state().agents().get(culprit.task()).snapshot(),
                    output));
        } else {
            int next = firstRed < 0 ? staged.size() - 1 : (firstRed - 1) / 2;
            now.verify(staged.get(next).commit(), VerifyFinished.Purpose.BATCH);
        }
    }

    /**
     * Returns the queued tasks that can be staged now. While one task resolves a conflict, others that conflict in the
     * same files wait for it, or they would overtake each other until some had used up their three tries. After that
     * only the first of them is tried, since the rest would conflict with it.
     */
    List<TaskState> ready() {
        Collection<TaskState> queued = now.state().tasks().in(Phase.QUEUED);
        if (queued.isEmpty()) {
            return List.of();
        }
        Set<String> mending = mending(false);
        Set<String> rerunning = mending(true);
        // Mended work goes first, or it could be overtaken and have to be mended again.
        List<TaskState> ready = new ArrayList<>(now.state().tasks().in(TaskTable.Group.MENDING));
        ready.removeIf(task -> task.phase() != Phase.QUEUED);
        for (TaskState task : queued) {
            if (ready.size() >= MAX_IN_BATCH) {
                break;
            }
            Set<String> changed = now.state().agents().get(task.id()).changed();
            if (task.landing().returned() == null
                    && Collections.disjoint(mending, task.landing().deferredOn())
                    && rerunning.stream().noneMatch(changed::contains)) {
                ready.add(task);
                mending.addAll(task.landing().deferredOn());
            }
        }
        return ready;
    }

    /**
     * Returns the paths in which tasks are resolving conflicts.
     *
     * @param byCommand whether to count only conflicts that are resolved by running a command again. That is quick, so
     *     every change to those paths can wait for it.
     */
    private Set<String> mending(boolean byCommand) {
        Set<String> paths = new HashSet<>();
        for (TaskState task : now.state().tasks().in(TaskTable.Group.MENDING)) {
            if (byCommand ? now.state().agents().get(task.id()).steps() == 0 : task.phase() != Phase.QUEUED) {
                paths.addAll(requireNonNull(task.landing().returned()).conflicts());
            }
        }
        return paths;
    }

    private List<Job.Staged> staged() {
        return branch.staged().stream()
                .map(now.state().tasks()::get)
                .map(task -> new Job.Staged(
                        task.id(),
                        requireNonNull(task.landing().commit()),
                        task.landing().changes()))
                .toList();
    }

    private Job.Candidate candidate(TaskState task) {
        AgentView agent = now.state().agents().get(task.id());
        boolean byModel = agent.steps() > 0;
        ReworkState.Carried carried = now.state().rework().carried(task);
        return new Job.Candidate(
                task.id(),
                carried == null ? agent.base() : carried.parent(),
                carried == null ? agent.snapshot() : carried.commit(),
                CommitMessage.of(now.state(), task),
                byModel ? Set.of() : agent.changed(),
                AgentIds.isRepair(task.id()) ? landedWork() : null,
                task.landing().returned());
    }

    private Job.LandedWork landedWork() {
        Map<String, Set<String>> checked = new TreeMap<>();
        for (TaskState task : now.state().tasks().planned()) {
            if (task.isDone() && task.spec().check() != null) {
                task.landing()
                        .changes()
                        .forEach(change -> checked.computeIfAbsent(task.spec().id(), id -> new HashSet<>())
                                .add(change.path()));
            }
        }
        return new Job.LandedWork(now.state().start().base(), checked);
    }
}
