package dev.troupe.cluster.node;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A node's slots, which all runs share. A task's agent and its delegates use one slot together. */
final class NodeSlots {
    private record Waiter(String task, CompletableFuture<Void> granted) {}

    private final int count;
    private final Map<String, Integer> agentsByTask = new HashMap<>();
    private final List<Waiter> waiting = new ArrayList<>();

    NodeSlots(int count) {
        this.count = count;
    }

    int count() {
        return count;
    }

    /** Completes when the task has a slot, in the order of asking. Cancelling the future withdraws the request. */
    CompletableFuture<Void> acquire(String task) {
        Waiter waiter = new Waiter(task, new CompletableFuture<>());
        synchronized (this) {
            waiting.add(waiter);
        }
        grant();
        return waiter.granted();
    }

    /** Call it once for each {@link #acquire} that completed normally. */
    void release(String task) {
        synchronized (this) {
            agentsByTask.computeIfPresent(task, (key, present) -> present == 1 ? null : present - 1);
        }
        grant();
    }

    private void grant() {
        List<Waiter> granted = new ArrayList<>();
        synchronized (this) {
            for (Iterator<Waiter> queue = waiting.iterator(); queue.hasNext(); ) {
                Waiter waiter = queue.next();
                if (agentsByTask.size() < count || agentsByTask.containsKey(waiter.task())) {
                    agentsByTask.merge(waiter.task(), 1, Integer::sum);
                    granted.add(waiter);
                    queue.remove();
                }
            }
        }
        for (Waiter waiter : granted) {
            if (!waiter.granted().complete(null)) {
                release(waiter.task());
            }
        }
    }
}
