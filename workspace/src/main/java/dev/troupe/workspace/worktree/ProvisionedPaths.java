package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The files and folders that {@code copy} and {@code setup} have put in a tree. They are no task's work. */
final class ProvisionedPaths {
    private final Set<String> all = new TreeSet<>();
    private final Set<String> copies = new TreeSet<>();
    /** The inode and modification time of each copied file, which a rename keeps. */
    private final Set<Map.Entry<Integer, Instant>> copiedFiles = new HashSet<>();

    void clear() {
        all.clear();
        copies.clear();
        copiedFiles.clear();
    }

    /** @param target where the copy is, if the user had such a file */
    void addCopy(String path, Path target) throws IOException {
        if (Files.exists(target, NOFOLLOW_LINKS)) {
            try (Stream<Path> files = Files.walk(target)) {
                files.flatMap(file -> Stream.ofNullable(FileStat.of(file)))
                        .forEach(stat -> copiedFiles.add(Map.entry(stat.inode(), stat.modified())));
            }
        }
        all.add(bare(path));
        copies.add(bare(path));
    }

    void addOutputs(Collection<String> paths) {
        paths.forEach(path -> all.add(bare(path)));
    }

    boolean holds(String path) {
        return isUnder(all, path);
    }

    /** A copy may hold the user's secrets, so it does not land even if a command forces it. */
    boolean isCopy(String path) {
        return isUnder(copies, path);
    }

    boolean isMovedCopy(Path file) {
        FileStat stat = copiedFiles.isEmpty() ? null : FileStat.of(file);
        return stat != null && copiedFiles.contains(Map.entry(stat.inode(), stat.modified()));
    }

    /** Returns the paths as the lines of an ignore file. */
    String patterns() {
        return patternsWithout(Set.of());
    }

    String patternsWithout(Collection<String> paths) {
        return all.stream()
                .filter(path -> !paths.contains(path))
                .map(path -> "/" + path.replaceAll("[\\\\*?\\[ ]", "\\\\$0").replace('\n', '?') + "\n")
                .collect(joining());
    }

    static boolean isUnder(Set<String> roots, String path) {
        for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
            if (roots.contains(path.substring(0, end))) {
                return true;
            }
        }
        return false;
    }

    static String bare(String path) {
        return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    }
}
