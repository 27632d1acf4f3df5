package dev.troupe.agent.context;

import dev.troupe.state.model.Assignment;
import dev.troupe.workspace.worktree.Scope;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What an agent works on. It decides which notes and memories the agent is shown. */
public record RelevanceFilter(
        String topic, @Nullable String role, Assignment.Bounds bounds, Collection<String> changed, Set<String> seen) {

    /** Tests whether the agent works on a file. A scope of {@code **} is left out, because it says nothing about that. */
    public Predicate<String> concerns() {
        List<String> globs =
                bounds.scope().stream().filter(glob -> !glob.equals("**")).toList();
        Scope scope = new Scope(new Assignment.Bounds(bounds.files(), globs, List.of()), changed);
        return path -> scope.allows(path) || seen.contains(path) || topic.contains(path);
    }
}
