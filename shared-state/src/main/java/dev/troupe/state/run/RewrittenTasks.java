package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.RunEvent.BranchRewritten;
import dev.troupe.state.event.RunEvent.BranchRewritten.Cause;
import dev.troupe.state.event.RunEvent.BranchRewritten.Replayed;
import dev.troupe.state.event.RunEvent.BranchRewritten.TakenOff;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.TaskState.Phase;
import dev.troupe.support.io.Records;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Brings a run's tasks in line with a branch that was rewritten. */
final class RewrittenTasks {
    private static final TaskState.Ending DROPPED =
            new TaskState.Ending(TaskStatus.DROPPED, null, "The user dropped it.", false);

    private RewrittenTasks() {}

    static TaskTable of(TaskTable before, BranchRewritten rewrite, ChangedTasks changed) {
        TaskTable next = TaskResets.unstaged(before);
        for (Replayed replayed : rewrite.replayed()) {
            TaskState task = next.get(replayed.task());
            TaskState.Landing landing = new TaskState.Landing(
                    task.landing().returns(), null, List.of(), replayed.commit(), replayed.changes());
            next = next.put(task.in(Phase.ENDED, landing).ended(requireNonNull(task.ending())));
        }
        Set<String> listedAnew = rewrite.cause() == Cause.REDO ? withNewFiles(before, rewrite, changed) : Set.of();
        for (TakenOff work : rewrite.takenOff()) {
            TaskState task = next.get(work.task()).reopened();
            if (listedAnew.contains(task.spec().id())) {
                next = next.put(task.ended(PlanReplacement.REPLACED));
                continue;
            }
            if (rewrite.cause() == Cause.REDO) {
                // The shards of later rounds are made from their task, so it takes the plan's version too.
                next = next.put(asPlanned(next.get(task.spec().id()), changed));
                task = asPlanned(task, changed);
            }
            if (rewrite.cause() == Cause.REDO && task.id().equals(AgentIds.PLANNER)) {
                String id = ReworkState.redoneAs(task.id());
                TaskState.Ending ending =
                        new TaskState.Ending(TaskStatus.DROPPED, null, "It is redone as " + id + ".", false);
                next = next.put(task.ended(ending)).add(Records.with(task.spec(), "id", id), false);
                task = next.get(id);
            }
            next = next.put(rewrite.cause() == Cause.DROP ? task.ended(DROPPED) : advised(task, rewrite.advice()));
        }
        for (String id : listedAnew) {
            ChangedTasks.Version version = requireNonNull(changed.of(id));
            next = next.add(version.spec(), version.network());
            next = next.put(advised(next.get(id), rewrite.advice()));
        }
        for (String id : rewrite.relisted()) {
            TaskState task = asPlanned(next.get(id), changed);
            // The rounds count from nothing again. A round that is under way lists the files anew when it ends.
            next = next.add(task.spec(), task.network());
            next = task.phase() == Phase.SHARDED && task.spec().hasRounds() ? next.put(task) : next;
        }
        for (TaskState task : next.in(Phase.SHARDED)) {
            // Dropping the last unfinished shard of a round ends that round.
            if (task.spec().hasRounds() && next.outlook(task.id()) == TaskTable.Outlook.DONE) {
                next = next.put(task.reopened());
            }
        }
        return next.withNeeds();
    }

    /** Returns the tasks that are redone whole and whose {@code each} the plan has changed, so that their shards are void. */
    private static Set<String> withNewFiles(TaskTable tasks, BranchRewritten rewrite, ChangedTasks changed) {
        Set<String> takenOff = rewrite.takenOff().stream().map(TakenOff::task).collect(Collectors.toSet());
        return takenOff.stream()
                .map(id -> tasks.get(id).spec().id())
                .distinct()
                .filter(id -> {
                    ChangedTasks.Version version = changed.of(id);
                    return version != null
                            && !Objects.equals(
                                    version.spec().each(), tasks.get(id).spec().each())
                            && tasks.shardsOf(id).stream()
                                    .allMatch(shard -> takenOff.contains(shard.id())
                                            || (shard.ending() != null
                                                    && shard.ending().replaced()));
                })
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Gives a task the keys that the plan has for it now. It keeps its files, and so its {@code each}. */
    private static TaskState asPlanned(TaskState task, ChangedTasks changed) {
        ChangedTasks.Version version = changed.of(task.id());
        if (version == null) {
            return task;
        }
        Plan.Task spec = Records.with(version.spec(), "each", task.spec().each());
        return new TaskState(
                task.id(),
                spec,
                task.order(),
                version.network(),
                task.shard(),
                task.phase(),
                task.landing(),
                task.ending());
    }

    /** Hands a task to an agent. The advice becomes part of its prompt, so that it holds for later attempts too. */
    private static TaskState advised(TaskState task, @Nullable String advice) {
        if (advice == null) {
            return task;
        }
        Plan.Task spec = task.spec();
        String prompt = spec.prompt() == null
                ? advice
                : spec.prompt() + "\n\nThe user has asked for this task to be done again, and says: " + advice;
        if (spec.run() != null) {
            prompt += "\n\nThe first attempt began with this command. It has not been run on your files, and you may"
                    + " use it: " + spec.run().strip();
        }
        Plan.Task byAgent =
                Records.with(Records.with(Records.with(spec, "prompt", prompt), "run", null), "learn", false);
        return TaskState.pending(task.id(), byAgent, task.order(), task.network(), task.shard());
    }

    /** Returns the renames and deletions that hold for the rewritten branch. */
    static FileMoves moves(FileMoves before, TaskTable tasks, BranchRewritten rewrite) {
        FileMoves next = before;
        for (TakenOff work : rewrite.takenOff()) {
            next = next.without(tasks.get(work.task()).landing().changes());
        }
        return next.plus(rewrite.baseChanges());
    }
}
