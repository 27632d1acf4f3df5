package dev.troupe.state.run;

import dev.troupe.state.run.TaskTable.Outlook;
import java.util.List;
import org.pcollections.ConsPStack;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PStack;

/**
 * Records which tasks wait for which, so that the end of a task finds its dependants without a scan.
 *
 * @param waiters the waiting tasks, by the id of the task that they need
 * @param open how many needs each waiting task still has
 */
record DependencyIndex(PMap<String, PStack<String>> waiters, PMap<String, Integer> open) {
    static final DependencyIndex NONE = new DependencyIndex(HashTreePMap.empty(), HashTreePMap.empty());

    boolean holds(String task) {
        return open.containsKey(task);
    }

    PStack<String> waitersOf(String need) {
        return waiters.getOrDefault(need, ConsPStack.empty());
    }

    DependencyIndex plus(String task, List<String> needs) {
        PMap<String, PStack<String>> next = waiters;
        for (String need : needs) {
            next = next.plus(need, waitersOf(need).plus(task));
        }
        return needs.isEmpty() ? this : new DependencyIndex(next, open.plus(task, needs.size()));
    }

    /**
     * Records that a needed task has ended. If the need can never be met, its dependants stop waiting at once, because
     * they will be skipped.
     */
    DependencyIndex settled(String need, Outlook outlook) {
        PMap<String, Integer> next = open;
        for (String task : waitersOf(need)) {
            int left = outlook == Outlook.DONE ? next.getOrDefault(task, 0) - 1 : 0;
            next = left > 0 ? next.plus(task, left) : next.minus(task);
        }
        return new DependencyIndex(waiters.minus(need), next);
    }
}
