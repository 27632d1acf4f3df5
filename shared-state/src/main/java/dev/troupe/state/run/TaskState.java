package dev.troupe.state.run;

import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One task or shard.
 *
 * <pre>
 * PENDING  -> SHARDED   its files are listed; its shards carry on
 * SHARDED  -> PENDING   its shards are done, and each.from is to list its files again
 * PENDING  -> WORKING   its needs are done and a slot is free
 * PENDING  -> QUEUED    its commit from the old base is to land on the new one
 * WORKING  -> QUEUED    its agent is done and has changes
 * QUEUED   -> STAGED    merged cleanly on top of the tip
 * QUEUED   -> RETURNED  a conflict
 * STAGED   -> RETURNED  it turned verify red
 * STAGED   -> QUEUED    a change under it was taken out, or the user moved the branch
 * RETURNED -> WORKING   a slot is free
 * any      -> ENDED     landed, nothing to land, failed, skipped or replaced
 * ENDED    -> PENDING   retried, replaced by a task of the same id, or a chat's next turn
 * ENDED    -> PENDING   the user has it redone, or has moved the run onto a new base
 * </pre>
 *
 * @param order its place in listings and in the schedule
 * @param network whether its commands may use the network
 */
public record TaskState(
        String id,
        Plan.Task spec,
        long order,
        boolean network,
        @Nullable Shard shard,
        Phase phase,
        Landing landing,
        @Nullable Ending ending) {
    public enum Phase {
        PENDING,
        SHARDED,
        WORKING,
        QUEUED,
        STAGED,
        RETURNED,
        ENDED
    }

    /** @param moves how many renames and deletions had landed when {@code files} were listed */
    public record Shard(
            List<String> files,
            @Nullable String folder,
            int moves,
            @Nullable String diagnostics) {}

    /**
     * The task's progress towards the branch.
     *
     * @param returns how often its work was sent back to its agent
     * @param deferredOn the conflicting files that another task has to resolve first
     * @param commit its staged or landed commit
     */
    public record Landing(
            int returns,
            @Nullable LandingReturned returned,
            List<String> deferredOn,
            @Nullable String commit,
            List<FileChange> changes) {
        static final Landing NONE = new Landing(0, null, List.of(), null, List.of());
    }

    /** @param replaced whether a new plan took its place, in which case it does not fail the run */
    public record Ending(
            TaskStatus status,
            @Nullable String limit,
            @Nullable String reason,
            boolean replaced) {}

    static TaskState pending(String id, Plan.Task spec, long order, boolean network, @Nullable Shard shard) {
        return new TaskState(id, spec, order, network, shard, Phase.PENDING, Landing.NONE, null);
    }

    public TaskStatus status() {
        if (ending != null) {
            return ending.status();
        }
        return phase == Phase.PENDING ? TaskStatus.PENDING : TaskStatus.RUNNING;
    }

    public boolean isDone() {
        return status() == TaskStatus.DONE;
    }

    /** Whether the tasks that come after it may start. */
    public boolean isDoneOrDropped() {
        return isDone() || status() == TaskStatus.DROPPED;
    }

    /** Whether it ended with its work undone, and nothing has taken its place. */
    public boolean isUnfinished() {
        return ending != null && !isDoneOrDropped() && !ending.replaced();
    }

    TaskState in(Phase next) {
        return in(next, landing);
    }

    TaskState in(Phase next, Landing nextLanding) {
        return new TaskState(id, spec, order, network, shard, next, nextLanding, null);
    }

    TaskState ended(Ending end) {
        return new TaskState(id, spec, order, network, shard, Phase.ENDED, landing, end);
    }

    TaskState reopened() {
        return in(Phase.PENDING, Landing.NONE);
    }
}
