package dev.troupe.app.view;

import dev.troupe.state.run.RunState;
import dev.troupe.support.text.Text;
import java.util.List;
import java.util.Objects;

/** Says in a few words on which nodes some agents run. */
public final class NodeText {
    private NodeText() {}

    /** Returns an empty string if none of the agents is on a node. */
    public static String of(RunState state, List<String> agents) {
        List<String> nodes = agents.stream()
                .map(state.nodes()::placeOf)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        return nodes.size() > 1 ? Text.count(nodes.size(), "node") : String.join("", nodes);
    }
}
