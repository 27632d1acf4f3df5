package dev.troupe.workspace.worktree;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;

/** The files and folders that {@code copy} and {@code setup} have put in a tree. They are no task's work. */
final class ProvisionedPaths {
    private final Set<String> all = new TreeSet<>();
    private final Set<String> copies = new TreeSet<>();

    void clear() {
        all.clear();
        copies.clear();
    }

    void addCopy(String path) {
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

    /** As lines of an ignore file. */
    String patterns() {
        return all.stream()
                .map(path -> "/" + path.replaceAll("[\\\\*?\\[ ]", "\\\\$0").replace('\n', '?') + "\n")
                .collect(joining());
    }

    private static boolean isUnder(Set<String> roots, String path) {
        for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
            if (roots.contains(path.substring(0, end))) {
                return true;
            }
        }
        return false;
    }

    private static String bare(String path) {
        return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    }
}
