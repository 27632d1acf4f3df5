package dev.troupe.workspace.shell;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Paths with their links resolved, in folders where a command may have left anything. */
final class RealPaths {
    private RealPaths() {}

    /** Makes every step from {@code base} down to {@code folder} a real folder, in place of any link or file. */
    static void ensureReal(Path base, Path folder) throws IOException {
        if (!folder.equals(base) && folder.getParent() != null) {
            ensureReal(base, folder.getParent());
        }
        if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
            Files.deleteIfExists(folder);
            Files.createDirectory(folder);
        }
        unlock(folder);
    }

    /** The path with its links resolved, as far as it exists. */
    static Path real(Path path) {
        Path absolute = path.toAbsolutePath();
        try {
            return absolute.toRealPath();
        } catch (IOException missing) {
            return inRealParent(absolute);
        }
    }

    /** As {@link #real}, but the last step may stay a link. */
    static Path inRealParent(Path path) {
        Path parent = path.getParent();
        return parent == null ? path : real(parent).resolve(path.getFileName()).normalize();
    }

    /** The real paths of the folders, created if need be. It leaves out the impossible, and those inside another. */
    static List<Path> createOutermost(Stream<Path> folders) {
        List<Path> created = folders.flatMap(folder -> create(folder).stream())
                .distinct()
                .sorted(Comparator.naturalOrder())
                .toList();
        return created.stream()
                .filter(folder ->
                        created.stream().noneMatch(other -> !other.equals(folder) && folder.startsWith(other)))
                .toList();
    }

    private static Optional<Path> create(Path folder) {
        try {
            return Optional.of((Files.isDirectory(folder) ? folder : Files.createDirectories(folder)).toRealPath());
        } catch (IOException readOnly) {
            return Optional.empty();
        }
    }

    private static void unlock(Path folder) throws IOException {
        if (!Files.isReadable(folder) || !Files.isWritable(folder) || !Files.isExecutable(folder)) {
            Folders.makePrivate(folder);
        }
    }
}
