package dev.troupe.coordinator.machine;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.BranchState;
import dev.troupe.state.run.ReworkState;
import dev.troupe.state.run.Rounds;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskTable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks for the files of a task with {@code each}: once, or with {@code from} again after each round. */
final class ShardListing {
    private final DecisionContext now;
    private final AssignmentBuilder assignments;
    private final TaskState task;
    private final Plan.Each each;

    ShardListing(DecisionContext now, TaskState task) {
        this.now = now;
        this.assignments = new AssignmentBuilder(now);
        this.task = task;
        this.each = requireNonNull(task.spec().each());
    }

    void advance() {
        TaskTable tasks = now.state().tasks();
        Rounds rounds = tasks.roundsOf(task.id());
        if (task.spec().hasRounds() && rounds.cancelled()) {
            now.emit(task.id(), new TaskClosed(TaskStatus.CANCELLED, "The user cancelled it."));
            return;
        }
        BranchState branch = now.state().integration();
        Set<String> newFiles = newFiles();
        Set<String> taken = taken(newFiles != null);
        boolean hasWorked = task.spec().hasRounds()
                ? tasks.shardsOf(task.id()).stream().anyMatch(TaskState::isDoneOrDropped)
                : !taken.isEmpty();
        now.want(new Job.ListShards(
                task.id(),
                each,
                branch.tip(),
                branch.moves().size(),
                task.spec().readOnly() ? List.of() : now.runPolicy().protect(),
                taken,
                scriptsOutOfReach(),
                Scheduler.MAX_TASKS - tasks.size(),
                now.runPolicy().provision(),
                task.network(),
                each.optional() || hasWorked || newFiles != null,
                whyNoFurtherRound(rounds),
                newFiles));
    }

    private @Nullable String whyNoFurtherRound(Rounds rounds) {
        if (!task.spec().hasRounds() || rounds.count() == 0) {
            return null;
        } else if (!rounds.changedFiles()) {
            return "Round " + rounds.count() + " changed nothing";
        }
        return rounds.count() < each.maxRounds() ? null : "Round " + rounds.count() + " was the last of each.rounds";
    }

    /** Returns the files that a new base has brought, also by the names that the run has given them, or null. */
    private @Nullable Set<String> newFiles() {
        Set<String> brought = now.state().rework().newFiles(task.id());
        if (brought == null) {
            return null;
        }
        Set<String> files = new HashSet<>(brought);
        files.addAll(now.state().integration().moves().follow(List.copyOf(brought), 0));
        return files;
    }

    private Set<String> taken(boolean catchesUp) {
        Set<String> files = new HashSet<>();
        now.state().tasks().shardsOf(task.id()).stream()
                .filter(shard -> keepsItsFiles(shard, catchesUp))
                .forEach(shard -> files.addAll(assignments.filesOf(shard)));
        return files;
    }

    private boolean keepsItsFiles(TaskState shard, boolean catchesUp) {
        if (shard.status() == TaskStatus.DROPPED) {
            return true;
        } else if (task.spec().hasRounds()) {
            // The files of a shard that did not finish stay its own, since a retry starts it again.
            return shard.isUnfinished();
        } else if (catchesUp) {
            // The file of a done shard may match again after the base has changed it.
            return shard.isUnfinished() || (shard.isDone() && !ReworkState.searches(each));
        }
        return shard.isDone() || !shard.status().hasEnded();
    }

    /**
     * A shard can change a script of verify that is among its files. What a planner's {@code from} will print cannot be
     * approved in advance, so it gets no such script.
     */
    private List<String> scriptsOutOfReach() {
        return task.spec().hasRounds() && assignments.isPlanners(task.spec())
                ? now.runPolicy().verifyScripts()
                : List.of();
    }
}
