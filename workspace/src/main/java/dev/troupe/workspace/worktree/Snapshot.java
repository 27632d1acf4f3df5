package dev.troupe.workspace.worktree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a call did to a worktree.
 *
 * @param commit holds the files now; null if none changed
 * @param undone changes out of scope, which were taken back
 * @param complaint anything else that was not kept, or ""
 */
public record Snapshot(@Nullable String commit, List<String> changed, List<String> undone, String complaint) {
    public static final Snapshot UNCHANGED = new Snapshot(null, List.of(), List.of(), "");
}
