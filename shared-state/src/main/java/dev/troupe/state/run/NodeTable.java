package dev.troupe.state.run;

import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.RunEvent.AgentPlaced;
import dev.troupe.state.event.RunEvent.NodeJoined;
import dev.troupe.state.event.RunEvent.NodeLeft;
import dev.troupe.state.event.RunEvent.RunResumed;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.OrderedPMap;
import org.pcollections.PMap;

/** The worker nodes that serve a run, and where each agent was placed. It is immutable. */
public final class NodeTable {
    static final NodeTable NONE = new NodeTable(OrderedPMap.empty(), HashTreePMap.empty(), HashTreePMap.empty());

    private final OrderedPMap<String, NodeJoined> present;
    private final PMap<String, String> places;
    private final PMap<String, Integer> attempts;

    private NodeTable(
            OrderedPMap<String, NodeJoined> present, PMap<String, String> places, PMap<String, Integer> attempts) {
        this.present = present;
        this.places = places;
        this.attempts = attempts;
    }

    /** The nodes that take tasks now. */
    public Collection<NodeJoined> present() {
        return present.values();
    }

    /** Whether any present node has a model of its own. */
    public boolean bringModel() {
        return present().stream().anyMatch(node -> node.model() != null);
    }

    /**
     * Returns the node on which an agent runs, or ran last if it has ended. Returns null if the agent runs on the
     * coordinator or waits for a node.
     */
    public @Nullable String placeOf(String agent) {
        return places.get(agent);
    }

    /** How often an agent has been placed on a node. */
    public int attempts(String agent) {
        return attempts.getOrDefault(agent, 0);
    }

    /** The nodes that take tasks, and those on which an agent ran last. */
    public Set<String> known() {
        Set<String> known = new TreeSet<>(present.keySet());
        known.addAll(places.values());
        return known;
    }

    NodeTable apply(@Nullable String agent, Event event, AgentTable agents) {
        if (event instanceof NodeJoined joined) {
            return new NodeTable(present.plus(joined.node(), joined), places, attempts);
        } else if (event instanceof NodeLeft left) {
            return new NodeTable(present.minus(left.node()), vacated(left.node()::equals, agents), attempts);
        } else if (event instanceof RunResumed) {
            return new NodeTable(OrderedPMap.empty(), vacated(node -> true, agents), attempts);
        } else if (agent != null && event instanceof AgentPlaced placed) {
            return new NodeTable(present, places.plus(agent, placed.node()), attempts.plus(agent, placed.attempt()));
        }
        boolean starts = event instanceof AgentAssigned || event instanceof AgentReopened;
        return starts && places.containsKey(agent) ? new NodeTable(present, places.minus(agent), attempts) : this;
    }

    private PMap<String, String> vacated(Predicate<String> gone, AgentTable agents) {
        return places.minusAll(places.entrySet().stream()
                .filter(place -> gone.test(place.getValue())
                        && agents.get(place.getKey()).ended() == null)
                .map(Map.Entry::getKey)
                .toList());
    }
}
