package dev.troupe.workspace.worktree;

import dev.troupe.state.model.Assignment;
import dev.troupe.support.glob.Globs;
import dev.troupe.support.text.Text;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Decides which paths an agent may change. */
public final class Scope {
    private final Assignment.Bounds bounds;
    private final Set<String> files;
    private final Globs allowed;
    private final Globs protect;
    private final Set<String> scripts;

    public Scope(Assignment.Bounds bounds, Collection<String> joined) {
        this(bounds, joined, Set.of());
    }

    /**
     * @param joined conflicted paths, which have joined the scope
     * @param scripts files that a check executes, which stay as they are unless the bounds name them
     */
    public Scope(Assignment.Bounds bounds, Collection<String> joined, Set<String> scripts) {
        this.scripts = scripts;
        this.bounds = bounds;
        this.files = new LinkedHashSet<>(bounds.files());
        this.files.addAll(joined);
        this.allowed = Globs.of(bounds.scope());
        this.protect = Globs.atAnyDepth(bounds.protect());
    }

    public boolean allows(String path) {
        return !protect.matches(path) && !isFixedScript(path) && (files.contains(path) || allowed.matches(path));
    }

    private boolean isFixedScript(String path) {
        return scripts.contains(path) && !bounds.names(path) && !files.contains(path);
    }

    /** Why a path is not allowed. */
    public String refusal(String path) {
        if (isFixedScript(path)) {
            return path
                    + " is a script that checks your work, so you may not change it. Make it pass as it is, or call give_up.";
        }
        if (protect.matches(path)) {
            return path
                    + " is protected: no task may change it. Make your change work with that file as it is, or call give_up.";
        }
        return path + " is outside your scope ("
                + Text.some(
                        Stream.concat(bounds.scope().stream(), files.stream()).toList(), 12)
                + "). Leave it, and say in your report what it needs.";
    }
}
