package dev.troupe.agent.runtime;

import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.workspace.Scope;
import dev.troupe.state.Assignment;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What an agent works on, by which notes and memories are chosen for it. */
public record Interest(
        String topic, @Nullable String role, Assignment.Bounds bounds, Collection<String> changed, Set<String> seen) {

    static Interest of(AgentState state) {
        Assignment assignment = state.assignment();
        return new Interest(
                assignment.topic(),
                assignment.role(),
                assignment.bounds(),
                state.memory().changed(),
                state.memory().seen().keySet());
    }

    /** Whether a file is among those. A scope of everything says nothing about what an agent works on. */
    Predicate<String> concerns() {
        List<String> globs =
                bounds.scope().stream().filter(glob -> !glob.equals("**")).toList();
        Scope scope = new Scope(new Assignment.Bounds(bounds.files(), globs, List.of()), changed);
        return path -> scope.allows(path) || seen.contains(path) || topic.contains(path);
    }
}
