package dev.troupe.coordinator.machine;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.BranchState;
import dev.troupe.state.run.Rounds;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskTable;
import dev.troupe.workspace.script.ScriptFiles;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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
        Set<String> taken = task.spec().hasRounds() ? filesOutOfReach() : filesOfEarlierShards();
        boolean hasWorked = task.spec().hasRounds()
                ? tasks.shardsOf(task.id()).stream().anyMatch(TaskState::isDone)
                : !taken.isEmpty();
        now.want(new Job.ListShards(
                task.id(),
                each,
                branch.tip(),
                branch.moves().size(),
                task.spec().readOnly() ? List.of() : now.runPolicy().protect(),
                taken,
                Scheduler.MAX_TASKS - tasks.size(),
                now.runPolicy().provision(),
                task.network(),
                each.optional() || hasWorked,
                whyNoFurtherRound(rounds)));
    }

    private @Nullable String whyNoFurtherRound(Rounds rounds) {
        if (!task.spec().hasRounds() || rounds.count() == 0) {
            return null;
        } else if (!rounds.changedFiles()) {
            return "Round " + rounds.count() + " changed nothing";
        }
        return rounds.count() < each.maxRounds() ? null : "Round " + rounds.count() + " was the last of each.rounds";
    }

    private Set<String> filesOfEarlierShards() {
        Set<String> files = new HashSet<>();
        now.state().tasks().shardsOf(task.id()).stream()
                .filter(shard -> shard.isDone() || !shard.status().hasEnded())
                .forEach(shard -> files.addAll(assignments.filesOf(shard)));
        return files;
    }

    /** The files of a shard that did not finish stay its own, since a retry starts it again. */
    private Set<String> filesOutOfReach() {
        Set<String> files = new HashSet<>(scriptsOutOfReach());
        now.state().tasks().shardsOf(task.id()).stream()
                .filter(TaskState::isUnfinished)
                .forEach(shard -> files.addAll(assignments.filesOf(shard)));
        return files;
    }

    /**
     * A shard may change a script of verify that is among its files. What a planner's {@code from} will print cannot be
     * approved in advance, so it gets no such script.
     */
    private Set<String> scriptsOutOfReach() {
        return assignments.isPlanners(task.spec())
                ? Set.copyOf(ScriptFiles.of(now.runPolicy().verify(), Map.of()))
                : Set.of();
    }
}
