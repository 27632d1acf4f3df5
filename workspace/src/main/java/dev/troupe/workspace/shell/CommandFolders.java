package dev.troupe.workspace.shell;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The folders of one command.
 *
 * @param worktree where it starts, and what it may change
 * @param checkout the user's own working tree, over which a sandbox mounts the worktree
 * @param gitDirectory the user's git common directory, which holds the journals
 * @param scratch an existing folder that is private to this worktree, for temporary files and cache overlays
 * @param links symbolic links beside the worktree, with their targets, that must stay readable in a sandbox
 * @param overlayNamespace where the overlays stay mounted for the next command, or null to mount them for this one alone
 */
public record CommandFolders(
        Path worktree,
        Path checkout,
        Path gitDirectory,
        Path scratch,
        Map<Path, Path> links,
        SharedLayers layers,
        @Nullable OverlayNamespace overlayNamespace) {
    public CommandFolders(Path worktree, Path checkout, Path gitDirectory, Path scratch, Map<Path, Path> links) {
        this(worktree, checkout, gitDirectory, scratch, links, SharedLayers.NONE, null);
    }

    /** Holds a folder for each private cache. The folder {@code upper} in it has what commands wrote to that cache. */
    public Path cacheLayers() {
        return scratch.resolve("caches");
    }

    /** Where the host finds what a command writes under {@code $TROUPE_REPORTS}. */
    public Path reports() {
        return scratch.resolve("tmp").resolve("troupe-reports");
    }
}
