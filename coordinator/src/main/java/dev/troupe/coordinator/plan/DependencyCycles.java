package dev.troupe.coordinator.plan;

import dev.troupe.state.model.Plan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds a cycle of needs, without recursion, so that a long chain cannot overflow the stack. */
final class DependencyCycles {
    private DependencyCycles() {}

    /** The ids along one cycle, with the first again at the end. The list is empty if there is no cycle. */
    static List<String> find(Map<String, Plan.Task> tasks) {
        Set<String> cleared = new HashSet<>();
        for (Plan.Task root : tasks.values()) {
            List<String> path = new ArrayList<>(List.of(root.id()));
            Set<String> onPath = new HashSet<>(path);
            Deque<Iterator<String>> needs =
                    new ArrayDeque<>(List.of(root.needs().iterator()));
            while (!needs.isEmpty()) {
                if (!needs.element().hasNext()) {
                    needs.pop();
                    String left = path.remove(path.size() - 1);
                    onPath.remove(left);
                    cleared.add(left);
                    continue;
                }
                Plan.Task next = tasks.get(needs.element().next());
                if (next == null || cleared.contains(next.id())) {
                    continue;
                }
                path.add(next.id());
                if (!onPath.add(next.id())) {
                    return path.subList(path.indexOf(next.id()), path.size());
                }
                needs.push(next.needs().iterator());
            }
        }
        return List.of();
    }
}
