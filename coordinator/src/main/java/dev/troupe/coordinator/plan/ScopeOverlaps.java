package dev.troupe.coordinator.plan;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.model.Plan;
import dev.troupe.support.glob.Globs;
import dev.troupe.support.text.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds tasks that can run at the same time and whose written scopes share a file, so that they may conflict. */
public final class ScopeOverlaps {
    private static final int MAX_PAIRS = 5;
    private static final int MAX_PATHS = 3;

    private ScopeOverlaps() {}

    /** A sentence for each of the first few pairs. A scope's own patterns stand in for files that do not exist yet. */
    public static List<String> find(Plan plan, List<String> tracked) {
        List<Plan.Task> scoped = plan.tasks().stream()
                .filter(task -> !task.readOnly() && task.scope() != null)
                .toList();
        if (scoped.size() < 2) {
            return List.of();
        }
        List<String> paths = Stream.concat(
                        tracked.stream(),
                        scoped.stream()
                                .flatMap(task -> requireNonNull(task.scope()).stream())
                                .filter(glob -> !glob.startsWith("!")))
                .distinct()
                .toList();
        Map<String, Plan.Task> byId = plan.tasks().stream().collect(Collectors.toMap(Plan.Task::id, task -> task));
        List<BitSet> matches = scoped.stream()
                .map(task -> matching(Globs.of(requireNonNull(task.scope())), paths))
                .toList();
        List<Set<String>> earlier =
                scoped.stream().map(task -> allNeeds(task, byId)).toList();
        List<String> overlaps = new ArrayList<>();
        for (int first = 0; first < scoped.size(); first++) {
            for (int second = first + 1; second < scoped.size() && overlaps.size() < MAX_PAIRS; second++) {
                String one = scoped.get(first).id();
                String other = scoped.get(second).id();
                if (matches.get(first).intersects(matches.get(second))
                        && !earlier.get(first).contains(other)
                        && !earlier.get(second).contains(one)) {
                    List<String> shared = matches.get(first).stream()
                            .filter(matches.get(second)::get)
                            .mapToObj(paths::get)
                            .toList();
                    overlaps.add(
                            "The tasks '" + one + "' and '" + other + "' can run together, and their scopes overlap in "
                                    + Text.some(shared, MAX_PATHS) + ". Narrow a scope, or let one need the other.");
                }
            }
        }
        return overlaps;
    }

    private static BitSet matching(Globs scope, List<String> paths) {
        BitSet matches = new BitSet();
        IntStream.range(0, paths.size())
                .filter(i -> scope.matches(paths.get(i)))
                .forEach(matches::set);
        return matches;
    }

    private static Set<String> allNeeds(Plan.Task task, Map<String, Plan.Task> byId) {
        Set<String> needs = new HashSet<>();
        Deque<String> open = new ArrayDeque<>(task.needs());
        for (String id = open.poll(); id != null; id = open.poll()) {
            Plan.Task need = byId.get(id);
            if (needs.add(id) && need != null) {
                open.addAll(need.needs());
            }
        }
        return needs;
    }
}
