package dev.troupe.coordinator.runtime;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.RunEvent.TaskSharded;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Turns the pairs of {@code each.order} into an order of files, and then into one of shards.
 *
 * <p>In the graph, each name has a node for its start and one for its end, and its files lie between the two. So the
 * graph grows with the files plus the pairs, and not with their product. The nodes of a cycle merge into one component,
 * whose files do not wait for each other.
 */
final class FileOrder {
    private final Map<String, Set<String>> pairs;
    /** The start node of each name. Its end is the next node. */
    private final Map<String, Integer> starts = new HashMap<>();

    private final Map<String, Integer> nodeOfFile = new HashMap<>();
    private final List<List<Integer>> successors = new ArrayList<>();
    private final List<List<Integer>> predecessors = new ArrayList<>();
    /** The component of each node. A component's number is higher than those of all that come before it. */
    private final int[] components;

    private final List<Set<Integer>> componentsBefore = new ArrayList<>();
    /** For each component, the length of the longest chain of components with files that comes before it. */
    private final int[] levels;

    /** @param modules the folders that {@code each.by} marks */
    FileOrder(Map<String, Set<String>> pairs, List<String> files, Set<String> modules) {
        this.pairs = pairs;
        for (String name : pairs.keySet()) {
            int start = addNode();
            starts.put(name, start);
            link(start, addNode());
        }
        pairs.forEach((name, following) -> following.forEach(next -> link(start(name) + 1, start(next))));
        Map<List<String>, Integer> nodeOfNames = new HashMap<>();
        for (String file : files) {
            nodeOfFile.put(file, nodeOfNames.computeIfAbsent(namesOf(file, modules), this::addFileNode));
        }
        components = new int[successors.size()];
        findComponents();
        levels = new int[componentsBefore.size()];
        int[] weights = new int[levels.length];
        nodeOfNames.values().forEach(node -> weights[components[node]] = 1);
        for (int component = 0; component < levels.length; component++) {
            for (int before : componentsBefore.get(component)) {
                levels[component] = Math.max(levels[component], levels[before] + weights[before]);
            }
        }
    }

    /** Files of one level never wait for each other. A shard keeps to one level, so shards cannot form a cycle. */
    int level(String file) {
        return levels[componentOf(file)];
    }

    /** Returns {@link TaskSharded#waits} for these shards. */
    List<List<Integer>> waits(List<TaskSharded.Shard> shards) {
        List<List<Integer>> waits = new ArrayList<>();
        Map<Integer, Set<Integer>> shardsIn = new HashMap<>();
        for (int shard = 0; shard < shards.size(); shard++) {
            waits.add(new ArrayList<>());
            for (String file : shards.get(shard).files()) {
                shardsIn.computeIfAbsent(componentOf(file), key -> new TreeSet<>())
                        .add(shard);
            }
        }
        // For each component, the entry that stands for its end. It is empty if nothing has to end first.
        List<List<Integer>> ends = new ArrayList<>();
        for (int component = 0; component < levels.length; component++) {
            Set<Integer> before = new TreeSet<>();
            componentsBefore.get(component).forEach(other -> before.addAll(ends.get(other)));
            List<Integer> start = barrier(before, waits);
            Set<Integer> own = shardsIn.getOrDefault(component, Set.of());
            own.forEach(shard -> waits.get(shard).addAll(start));
            ends.add(own.isEmpty() ? start : barrier(own, waits));
        }
        waits.replaceAll(entries -> entries.stream().distinct().toList());
        return waits;
    }

    /** Returns at most one entry that stands for all of these. */
    private static List<Integer> barrier(Set<Integer> entries, List<List<Integer>> waits) {
        if (entries.size() < 2) {
            return List.copyOf(entries);
        }
        waits.add(List.copyOf(entries));
        return List.of(waits.size() - 1);
    }

    /**
     * Returns the names that cover a file, from the innermost. A named module is no part of the folders around it. Nor
     * is anything part of a folder with which it is paired, as a Maven module is with its parent.
     */
    private List<String> namesOf(String file, Set<String> modules) {
        List<String> names = new ArrayList<>();
        for (String path = file; ; path = Sharder.parent(path)) {
            String name = path.isEmpty() ? PrintedPaths.ROOT : path;
            if (pairs.containsKey(name) && names.stream().noneMatch(inner -> arePaired(inner, name))) {
                names.add(name);
            }
            if (path.isEmpty() || (pairs.containsKey(name) && modules.contains(path))) {
                return names;
            }
        }
    }

    private boolean arePaired(String one, String other) {
        return pairs.getOrDefault(one, Set.of()).contains(other)
                || pairs.getOrDefault(other, Set.of()).contains(one);
    }

    private int addFileNode(List<String> names) {
        int node = addNode();
        for (String name : names) {
            link(start(name), node);
            link(node, start(name) + 1);
        }
        return node;
    }

    /** This is Kosaraju's algorithm, without recursion, so that a long chain cannot overflow the stack. */
    private void findComponents() {
        Arrays.fill(components, -1);
        for (int root : lastFinishedFirst()) {
            if (components[root] >= 0) {
                continue;
            }
            int component = componentsBefore.size();
            Set<Integer> before = new TreeSet<>();
            componentsBefore.add(before);
            components[root] = component;
            Deque<Integer> open = new ArrayDeque<>(List.of(root));
            while (!open.isEmpty()) {
                for (int node : predecessors.get(open.pop())) {
                    if (components[node] < 0) {
                        components[node] = component;
                        open.push(node);
                    } else if (components[node] != component) {
                        before.add(components[node]);
                    }
                }
            }
        }
    }

    private Deque<Integer> lastFinishedFirst() {
        List<Iterator<Integer>> unvisited =
                successors.stream().map(List::iterator).toList();
        boolean[] seen = new boolean[successors.size()];
        Deque<Integer> finished = new ArrayDeque<>();
        Deque<Integer> path = new ArrayDeque<>();
        for (int root = 0; root < seen.length; root++) {
            if (!seen[root]) {
                seen[root] = true;
                path.push(root);
            }
            while (!path.isEmpty()) {
                Iterator<Integer> rest = unvisited.get(path.element());
                if (!rest.hasNext()) {
                    finished.push(path.pop());
                    continue;
                }
                int next = rest.next();
                if (!seen[next]) {
                    seen[next] = true;
                    path.push(next);
                }
            }
        }
        return finished;
    }

    private int addNode() {
        successors.add(new ArrayList<>());
        predecessors.add(new ArrayList<>());
        return successors.size() - 1;
    }

    private void link(int from, int to) {
        successors.get(from).add(to);
        predecessors.get(to).add(from);
    }

    private int start(String name) {
        return requireNonNull(starts.get(name));
    }

    private int componentOf(String file) {
        return components[requireNonNull(nodeOfFile.get(file))];
    }
}
