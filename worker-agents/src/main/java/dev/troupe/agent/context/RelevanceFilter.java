package dev.troupe.agent.context;

import dev.troupe.agent.loop.AgentState;
import dev.troupe.state.model.Assignment;
import dev.troupe.workspace.worktree.Scope;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What an agent works on, by which notes and memories are chosen for it. */
public record RelevanceFilter(
        String topic, @Nullable String role, Assignment.Bounds bounds, Collection<String> changed, Set<String> seen) {

    public static RelevanceFilter of(AgentState state) {
        Assignment assignment = state.assignment();
        return new RelevanceFilter(
                assignment.topic(),
                assignment.role(),
                assignment.bounds(),
                state.memory().changed(),
                state.memory().seen().keySet());
    }

    /** Whether a file is among those. A scope of everything says nothing about what an agent works on. */
    public Predicate<String> concerns() {
        List<String> globs =
                bounds.scope().stream().filter(glob -> !glob.equals("**")).toList();
        Scope scope = new Scope(new Assignment.Bounds(bounds.files(), globs, List.of()), changed);
        return path -> scope.allows(path) || seen.contains(path) || topic.contains(path);
    }
}
