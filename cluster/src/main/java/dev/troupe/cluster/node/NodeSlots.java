package dev.troupe.cluster.node;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A node's slots, shared by all runs. An agent and its delegates take one between them. */
final class NodeSlots {
    private record Waiter(String family, CompletableFuture<Void> granted) {}

    private final int count;
    private final Map<String, Integer> members = new HashMap<>();
    private final List<Waiter> waiting = new ArrayList<>();

    NodeSlots(int count) {
        this.count = count;
    }

    int count() {
        return count;
    }

    /** Completes when the family has a slot, first come first served. Cancelling withdraws the wish. */
    CompletableFuture<Void> take(String family) {
        Waiter waiter = new Waiter(family, new CompletableFuture<>());
        synchronized (this) {
            waiting.add(waiter);
        }
        grant();
        return waiter.granted();
    }

    /** Call it once for each {@link #take} that completed normally. */
    void give(String family) {
        synchronized (this) {
            members.computeIfPresent(family, (key, present) -> present == 1 ? null : present - 1);
        }
        grant();
    }

    private void grant() {
        List<Waiter> granted = new ArrayList<>();
        synchronized (this) {
            for (Iterator<Waiter> queue = waiting.iterator(); queue.hasNext(); ) {
                Waiter waiter = queue.next();
                if (members.size() < count || members.containsKey(waiter.family())) {
                    members.merge(waiter.family(), 1, Integer::sum);
                    granted.add(waiter);
                    queue.remove();
                }
            }
        }
        for (Waiter waiter : granted) {
            if (!waiter.granted().complete(null)) {
                give(waiter.family());
            }
        }
    }
}
