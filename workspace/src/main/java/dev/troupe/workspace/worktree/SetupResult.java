package dev.troupe.workspace.worktree;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * What one run of setup made in a clean worktree. Its folder never changes once it is published.
 *
 * @param commit the commit that it ran on
 * @param changedTrackedFiles whether it also changed tracked files, which the result does not hold
 */
record SetupResult(
        SetupResults.Key key,
        String commit,
        Path folder,
        Outputs outputs,
        boolean changedTrackedFiles,
        Instant finished) {
    private static final int SCAN_BYTES = 1 << 20;

    /**
     * The paths that setup made. A folder ends in a slash.
     *
     * @param unignored those that git would see
     * @param trackedParents the folders around them that held tracked files. An output goes when a task removes that folder.
     */
    record Outputs(List<String> unignored, List<String> ignored, Set<String> trackedParents) {
        static final Outputs NONE = new Outputs(List.of(), List.of(), Set.of());
    }

    Path files() {
        return folder.resolve("files");
    }

    Path caches() {
        return folder.resolve("caches");
    }

    Path hooks() {
        return folder.resolve("hooks");
    }

    /** Whether a file or a link at or below this path spells out the place, as the scripts of a .venv do. */
    static boolean mentions(Path path, Path place) throws IOException {
        if (Files.isSymbolicLink(path)) {
            return Files.readSymbolicLink(path).startsWith(place);
        }
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            for (Path entry : Folders.list(path)) {
                if (mentions(entry, place)) {
                    return true;
                }
            }
        }
        return Files.isRegularFile(path, NOFOLLOW_LINKS) && holds(path, place);
    }

    private static boolean holds(Path file, Path place) throws IOException {
        String wanted = new String(place.toString().getBytes(UTF_8), ISO_8859_1);
        try (InputStream in = Files.newInputStream(file)) {
            String window = "";
            for (byte[] read = in.readNBytes(SCAN_BYTES); read.length > 0; read = in.readNBytes(SCAN_BYTES)) {
                window =
                        window.substring(Math.max(0, window.length() - wanted.length())) + new String(read, ISO_8859_1);
                if (window.contains(wanted)) {
                    return true;
                }
            }
        }
        return false;
    }
}
