package dev.troupe.workspace.worktree;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a call did to a worktree.
 *
 * @param commit holds the files now; null if none changed
 * @param undone changes out of scope, which were taken back
 * @param complaint anything else that was not kept, or ""
 * @param unrecorded files whose new content stays out of git, because they are ignored or were untracked
 */
public record Snapshot(
        @Nullable String commit, List<String> changed, List<String> undone, String complaint, List<String> unrecorded) {
    public static final Snapshot UNCHANGED = refused("");

    public Snapshot withUnrecorded(List<String> more) {
        return new Snapshot(
                commit,
                changed,
                undone,
                complaint,
                Stream.concat(unrecorded.stream(), more.stream()).distinct().toList());
    }

    /** Nothing of the call was kept. */
    public static Snapshot refused(String complaint) {
        return new Snapshot(null, List.of(), List.of(), complaint, List.of());
    }
}
