package dev.troupe.state.run;

import dev.troupe.state.run.TaskState.Landing;
import dev.troupe.state.run.TaskState.Phase;
import java.util.List;

/** Takes several tasks back to an earlier phase at once. */
final class TaskResets {
    private TaskResets() {}

    /** Sends the staged tasks back to the landing queue. */
    static TaskTable unstaged(TaskTable tasks) {
        TaskTable next = tasks;
        for (TaskState task : tasks.in(Phase.STAGED)) {
            next = next.put(
                    task.in(Phase.QUEUED, new Landing(task.landing().returns(), null, List.of(), null, List.of())));
        }
        return next;
    }

    /** Reopens the unfinished tasks. If an answer was written without those tasks, it is written again. */
    static TaskTable retried(TaskTable tasks) {
        TaskTable next = tasks;
        for (TaskState task : tasks.in(Phase.ENDED)) {
            // The planner's own work is retried by asking it for a new plan.
            if (task.isUnfinished()
                    && !AgentIds.isRepair(task.id())
                    && !task.id().equals(AgentIds.PLANNER)) {
                next = next.put(task.reopened());
                String parent = task.spec().id();
                next = next.withRounds(
                        parent,
                        task.shard() == null
                                ? Rounds.NONE
                                : next.roundsOf(parent).withCancelled(false));
            }
        }
        TaskState answer = tasks.find(AgentIds.ANSWER);
        return (answer == null || next == tasks ? next : next.put(answer.reopened())).withNeeds();
    }
}
