package dev.troupe.cluster.coordinator;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.cluster.coordinator.Fleet.Place;
import dev.troupe.cluster.protocol.Message.AgentStopped;
import dev.troupe.state.run.AgentIds;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Decides on which node each agent runs. It starts nothing itself, and only the {@link Fleet} actor calls it. */
final class AgentPlacer {
    /** A task that takes down every node that runs it must not do so for ever. */
    static final int MAX_LOSSES_WITHOUT_PROGRESS = AgentActor.MAX_RESTARTS + 1;

    record Placement(Place request, NodeConnection node, int attempt) {
        String agent() {
            return request.job().agent();
        }
    }

    private final ToIntFunction<String> earlierAttempts;
    private final Map<WriteLease, Place> waiting = new LinkedHashMap<>();
    private final Map<WriteLease, Placement> running = new HashMap<>();

    /** For each node, how many agents of each task it runs. A task and its delegates share one slot. */
    private final Map<NodeConnection, Map<String, Integer>> nodes = new LinkedHashMap<>();

    /** For each task, the nodes that cannot call its model, and why. */
    private final Map<String, Map<NodeConnection, String>> declined = new HashMap<>();

    private final Map<String, String> lastNodes = new HashMap<>();
    private final Map<String, Integer> attempts = new HashMap<>();
    private final Map<String, Integer> losses = new HashMap<>();

    /** @param earlierAttempts how often an agent was placed before this process took the run up */
    AgentPlacer(ToIntFunction<String> earlierAttempts) {
        this.earlierAttempts = earlierAttempts;
    }

    void add(NodeConnection node) {
        nodes.put(node, new HashMap<>());
    }

    void enqueue(Place request) {
        waiting.put(request.lease(), request);
    }

    /** Drops a request that waits. If its agent already runs, this returns where, and the slot stays taken. */
    Optional<Placement> withdraw(WriteLease lease) {
        waiting.remove(lease);
        return Optional.ofNullable(running.get(lease));
    }

    /** Returns the waiting tasks that none of these nodes will take, each with one node's reason, or "" if none is given. */
    Map<String, String> unserved(Collection<NodeConnection> candidates) {
        Map<String, String> unserved = new LinkedHashMap<>();
        for (Place request : waiting.values()) {
            Map<NodeConnection, String> reasons = declined.getOrDefault(taskOf(request), Map.of());
            if (reasons.keySet().containsAll(candidates)) {
                unserved.put(
                        taskOf(request),
                        candidates.stream()
                                .findFirst()
                                .map(node -> node.name() + ": " + reasons.get(node))
                                .orElse(""));
            }
        }
        return unserved;
    }

    /** Gives a slot to each waiting agent for which a node has room, and returns those for the caller to start. */
    List<Placement> place() {
        nodes.keySet().removeIf(node -> node.link().closed().isDone());
        List<Placement> placed = new ArrayList<>();
        for (Place request : List.copyOf(waiting.values())) {
            choose(taskOf(request)).ifPresent(node -> placed.add(assign(request, node)));
        }
        return placed;
    }

    /**
     * The first choice is a node that already runs the task, where the agent needs no new slot. Next comes the node that
     * ran the task last, which has its files, and then the node with the lowest load.
     */
    private Optional<NodeConnection> choose(String task) {
        return nodes.keySet().stream()
                .filter(node -> !declined.getOrDefault(task, Map.of()).containsKey(node))
                .filter(node -> tasksOn(node).containsKey(task) || tasksOn(node).size() < node.slots())
                .min(Comparator.<NodeConnection, Boolean>comparing(
                                node -> !tasksOn(node).containsKey(task))
                        .thenComparing(node -> !node.name().equals(lastNodes.get(task)))
                        .thenComparingDouble(node -> (double) tasksOn(node).size() / node.slots()));
    }

    private Placement assign(Place request, NodeConnection node) {
        String agent = request.job().agent();
        Placement placement =
                new Placement(request, node, attempts.getOrDefault(agent, earlierAttempts.applyAsInt(agent)) + 1);
        attempts.put(agent, placement.attempt());
        lastNodes.put(taskOf(request), node.name());
        tasksOn(node).merge(taskOf(request), 1, Integer::sum);
        waiting.remove(request.lease());
        running.put(request.lease(), placement);
        return placement;
    }

    /**
     * Frees the slot of an attempt that is over, and returns what to report to the coordinator.
     *
     * @param stopped the node's answer, or null if the node was lost
     */
    AgentActor.Report finish(Placement placement, @Nullable AgentStopped stopped) {
        String agent = placement.agent();
        String task = taskOf(placement.request());
        NodeConnection node = placement.node();
        WriteLease lease = placement.request().lease();
        running.remove(lease);
        tasksOn(node).computeIfPresent(task, (key, count) -> count == 1 ? null : count - 1);
        if (stopped != null && stopped.cause() == AgentStopped.Cause.DECLINED) {
            declined.computeIfAbsent(task, key -> new HashMap<>()).put(node, stopped.reason());
        }
        if (stopped != null || lease.hasProgressed() || lease.isRevoked() || node.isDismissed()) {
            losses.remove(agent);
        } else if (losses.merge(agent, 1, Integer::sum) >= MAX_LOSSES_WITHOUT_PROGRESS) {
            losses.remove(agent);
            return new AgentActor.Crashed(
                    agent, "each time its node was lost before its next step, last " + node.name());
        }
        return stopped != null && stopped.cause() == AgentStopped.Cause.CRASHED
                ? new AgentActor.Crashed(agent, "on " + node.name() + ": " + stopped.reason())
                : new AgentActor.Rested(agent);
    }

    private Map<String, Integer> tasksOn(NodeConnection node) {
        return nodes.getOrDefault(node, new HashMap<>());
    }

    private static String taskOf(Place request) {
        return AgentIds.root(request.job().agent());
    }
}
