package dev.troupe.workspace.shell;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Files that several worktrees share, as the lower layers of overlays. No command can change them.
 *
 * @param folders the content for some folders of the worktree, by their relative paths. The worktree's own folder is
 *     the upper layer, so the host finds there whatever a command has written.
 * @param caches holds what setup added to each private cache, under the name of that cache's layers
 */
public record SharedLayers(
        Map<String, Path> folders, @Nullable Path caches) {
    public static final SharedLayers NONE = new SharedLayers(Map.of(), null);
}
