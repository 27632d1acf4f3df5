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
import org.jspecify.annotations.Nullable;

/** Brings a run's tasks in line with a branch that was rewritten. */
final class RewrittenTasks {
    private static final TaskState.Ending DROPPED =
            new TaskState.Ending(TaskStatus.DROPPED, null, "The user dropped it.", false);

    private RewrittenTasks() {}

    static TaskTable of(TaskTable before, BranchRewritten rewrite) {
        TaskTable next = TaskResets.unstaged(before);
        for (Replayed replayed : rewrite.replayed()) {
            TaskState task = next.get(replayed.task());
            TaskState.Landing landing = new TaskState.Landing(
                    task.landing().returns(), null, List.of(), replayed.commit(), replayed.changes());
            next = next.put(task.in(Phase.ENDED, landing).ended(requireNonNull(task.ending())));
        }
        for (TakenOff work : rewrite.takenOff()) {
            TaskState task = next.get(work.task()).reopened();
            if (rewrite.cause() == Cause.REDO && task.id().equals(AgentIds.PLANNER)) {
                String id = ReworkState.redoneAs(task.id());
                TaskState.Ending ending =
                        new TaskState.Ending(TaskStatus.DROPPED, null, "It is redone as " + id + ".", false);
                next = next.put(task.ended(ending)).add(Records.with(task.spec(), "id", id), false);
                task = next.get(id);
            }
            next = next.put(rewrite.cause() == Cause.DROP ? task.ended(DROPPED) : advised(task, rewrite.advice()));
        }
        for (String id : rewrite.relisted()) {
            TaskState task = next.get(id);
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
