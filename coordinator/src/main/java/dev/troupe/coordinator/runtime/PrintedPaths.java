package dev.troupe.coordinator.runtime;

import dev.troupe.support.io.RelativePaths;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the tracked file or folder that a command means by a path in its output. */
final class PrintedPaths {
    static final String ROOT = ".";

    private final Set<String> files;
    private final Set<String> folders = new HashSet<>(Set.of(ROOT));
    private final Map<String, List<String>> byName;
    private final List<String> roots;
    private final List<String> entered;

    /**
     * @param roots the absolute paths by which the command may know the top of the repository
     * @param entered the folders that the command enters, where its relative paths are looked for first
     */
    PrintedPaths(List<String> tracked, List<String> roots, List<String> entered) {
        this.entered = entered;
        this.files = Set.copyOf(tracked);
        this.byName = tracked.stream().collect(Collectors.groupingBy(PrintedPaths::name));
        this.roots = roots.stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        for (String file : tracked) {
            String folder = Sharder.parent(file);
            while (!folder.isEmpty() && folders.add(folder)) {
                folder = Sharder.parent(folder);
            }
        }
    }

    @Nullable
    String file(String printed) {
        List<String> inside = printed.startsWith("/")
                ? List.of()
                : entered.stream()
                        .flatMap(folder -> RelativePaths.normalized(folder + "/" + printed).stream())
                        .filter(files::contains)
                        .distinct()
                        .toList();
        if (inside.size() == 1) {
            return inside.get(0);
        }
        String path = relative(printed);
        return path != null && files.contains(path) ? path : null;
    }

    @Nullable
    String fileOrFolder(String printed) {
        String path = relative(printed);
        return path != null && (files.contains(path) || folders.contains(path)) ? path : null;
    }

    /** Returns the files that a relative path may mean, if the tool that printed it ran in some subfolder. */
    List<String> endingIn(String printed) {
        return RelativePaths.normalized(printed)
                .map(tail -> byName.getOrDefault(name(tail), List.of()).stream()
                        .filter(file -> file.equals(tail) || file.endsWith("/" + tail))
                        .toList())
                .orElse(List.of());
    }

    /** Makes the absolute paths in a text relative, since its reader works in another worktree. */
    String withoutRoots(String text) {
        String shortened = text;
        for (String root : roots) {
            shortened = shortened.replace("file://" + root + "/", "").replace(root + "/", "");
        }
        return shortened;
    }

    private @Nullable String relative(String printed) {
        String path = printed.startsWith("file://") ? printed.substring("file://".length()) : printed;
        for (String root : roots) {
            if (path.equals(root) || path.startsWith(root + "/")) {
                path = ROOT + path.substring(root.length());
                break;
            }
        }
        return path.equals(".") || path.equals("./")
                ? ROOT
                : RelativePaths.normalized(path).orElse(null);
    }

    private static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
