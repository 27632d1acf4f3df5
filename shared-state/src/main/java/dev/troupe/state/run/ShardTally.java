package dev.troupe.state.run;

import dev.troupe.state.run.TaskState.Phase;
import org.pcollections.TreePMap;

/**
 * The shards of one task: how many there have been, how many are open, and how many are unfinished.
 *
 * @param reporting those that are done and have a report
 */
record ShardTally(int count, int open, int unfinished, TreePMap<Long, TaskState> reporting) {
    static final ShardTally NONE = new ShardTally(0, 0, 0, TreePMap.empty());

    ShardTally plus(TaskState shard, int sign) {
        return new ShardTally(
                count + sign,
                open + (shard.phase() == Phase.ENDED ? 0 : sign),
                unfinished + (shard.isUnfinished() ? sign : 0),
                shard.isDone() ? reporting : reporting.minus(shard.order()));
    }

    ShardTally reported(TaskState shard) {
        return new ShardTally(count, open, unfinished, reporting.plus(shard.order(), shard));
    }
}
