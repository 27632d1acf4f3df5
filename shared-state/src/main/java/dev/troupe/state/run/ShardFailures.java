package dev.troupe.state.run;

import dev.troupe.state.model.TaskStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/**
 * Finds the tasks whose shards all fail, so that the run stops paying for them.
 *
 * @param failed by task, the shards that used a model and ended unfinished since the run was last resumed
 * @param proven the tasks that have a shard which is done
 */
public record ShardFailures(PMap<String, PVector<String>> failed, PSet<String> proven) {
    static final ShardFailures NONE = new ShardFailures(HashTreePMap.empty(), HashTreePSet.empty());
    private static final int MAX_FAILURES = 5;

    /** Returns the task's failed shards if there are too many to start another, and none otherwise. */
    public List<String> stopping(String task) {
        List<String> shards = failed.getOrDefault(task, TreePVector.empty());
        return shards.size() >= MAX_FAILURES && !proven.contains(task) ? shards : List.of();
    }

    /** Takes a shard that has just ended. */
    ShardFailures ended(TaskState shard, @Nullable AgentView agent) {
        String task = shard.spec().id();
        if (shard.isDone()) {
            return new ShardFailures(failed, proven.plus(task));
        }
        boolean paidFor = agent != null && agent.steps() > 0;
        return paidFor && (shard.status() == TaskStatus.FAILED || shard.status() == TaskStatus.LIMIT)
                ? new ShardFailures(
                        failed.plus(
                                task,
                                failed.getOrDefault(task, TreePVector.empty()).plus(shard.id())),
                        proven)
                : this;
    }

    /** A user who resumes has seen the failures, so they are counted anew. */
    ShardFailures resumed() {
        return new ShardFailures(NONE.failed, proven);
    }
}
