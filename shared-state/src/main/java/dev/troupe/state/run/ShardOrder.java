package dev.troupe.state.run;

import dev.troupe.state.event.RunEvent.TaskSharded;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.pcollections.ConsPStack;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PStack;

/**
 * Records which shards wait for which, as {@code each.order} asks. See {@link TaskSharded#waits} for the barriers that
 * stand between them.
 *
 * @param waiters the shards and barriers that wait, by the shard or barrier that they wait for
 * @param counts how many others each waits for in all
 * @param open how many others each still waits for
 * @param blockers for each that waits in vain, a shard before it that did not finish
 */
record ShardOrder(
        PMap<String, PStack<String>> waiters,
        PMap<String, Integer> counts,
        PMap<String, Integer> open,
        PMap<String, String> blockers) {
    static final ShardOrder NONE =
            new ShardOrder(HashTreePMap.empty(), HashTreePMap.empty(), HashTreePMap.empty(), HashTreePMap.empty());

    /** A barrier's id starts with this, which no task's id can. */
    private static final String BARRIER = "|";

    boolean holds(String shard) {
        return open.containsKey(shard);
    }

    @Nullable
    String blockerOf(String shard) {
        return blockers.get(shard);
    }

    /** Adds the order of a listing whose shards are numbered from {@code first}. */
    ShardOrder plus(String task, int first, TaskSharded listing) {
        List<String> ids = new ArrayList<>();
        for (int entry = 0; entry < listing.waits().size(); entry++) {
            ids.add(
                    entry < listing.shards().size()
                            ? task + "." + (first + entry)
                            : BARRIER + task + "." + first + "." + entry);
        }
        PMap<String, PStack<String>> nextWaiters = waiters;
        PMap<String, Integer> added = HashTreePMap.empty();
        for (int entry = 0; entry < ids.size(); entry++) {
            List<Integer> before = listing.waits().get(entry);
            for (int other : before) {
                PStack<String> known = nextWaiters.getOrDefault(ids.get(other), ConsPStack.empty());
                nextWaiters = nextWaiters.plus(ids.get(other), known.plus(ids.get(entry)));
            }
            added = before.isEmpty() ? added : added.plus(ids.get(entry), before.size());
        }
        return new ShardOrder(nextWaiters, counts.plusAll(added), open.plusAll(added), blockers);
    }

    /** Returns this order as it was before any shard had ended. */
    ShardOrder restarted() {
        return new ShardOrder(waiters, counts, counts, HashTreePMap.empty());
    }

    /** @param released hears of each shard that waits no longer, because it can start or is to be skipped */
    ShardOrder ended(TaskState shard, Consumer<String> released) {
        if (!waiters.containsKey(shard.id())) {
            return this;
        }
        PMap<String, Integer> nextOpen = open;
        PMap<String, String> nextBlockers = blockers;
        Deque<String> ended = new ArrayDeque<>(List.of(shard.id()));
        while (!ended.isEmpty()) {
            for (String waiter : waiters.getOrDefault(ended.pop(), ConsPStack.empty())) {
                Integer left = nextOpen.get(waiter);
                if (left != null && left > 1 && shard.isDoneOrDropped()) {
                    nextOpen = nextOpen.plus(waiter, left - 1);
                } else if (left != null) {
                    nextOpen = nextOpen.minus(waiter);
                    nextBlockers = shard.isDoneOrDropped() ? nextBlockers : nextBlockers.plus(waiter, shard.id());
                    if (waiter.startsWith(BARRIER)) {
                        ended.push(waiter);
                    } else {
                        released.accept(waiter);
                    }
                }
            }
        }
        return new ShardOrder(waiters, counts, nextOpen, nextBlockers);
    }
}
