package dev.troupe.state.run;

import dev.troupe.state.run.TaskTable.Outlook;
import java.util.List;
import org.pcollections.ConsPStack;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PStack;

/**
 * Which tasks wait for which, so that the end of a task wakes its dependants and nobody scans for them.
 *
 * @param waiters by the id that they need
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

    /** A need that will never be met ends the wait at once, since the task is to be skipped. */
    DependencyIndex settled(String need, Outlook outlook) {
        PMap<String, Integer> next = open;
        for (String task : waitersOf(need)) {
            int left = outlook == Outlook.DONE ? next.getOrDefault(task, 0) - 1 : 0;
            next = left > 0 ? next.plus(task, left) : next.minus(task);
        }
        return new DependencyIndex(waiters.minus(need), next);
    }
}
