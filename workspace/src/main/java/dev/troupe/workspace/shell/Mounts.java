package dev.troupe.workspace.shell;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The file system that a command sees in bubblewrap. Places are real paths of the host. They are mounted outermost
 * first, whatever the order of the calls, so any of them may lie inside any other.
 */
final class Mounts {
    private static final int MAX_LINK_HOPS = 40;

    private enum Shows {
        HOST,
        /** Something else, which also hides the host's files. */
        OTHER,
        LINK
    }

    /** @param backing the host's folder that it shows, if commands can write there */
    private record Mount(
            Shows shows, List<String> options, @Nullable Path backing) {}

    /** A path sorts after its parents. */
    private final NavigableMap<Path, Mount> mounts = new TreeMap<>();

    private final Map<Path, Path> links = new TreeMap<>();
    private final Set<Path> examined = new HashSet<>();
    private final List<Path> sealed = new ArrayList<>();

    Mounts() {
        fromHost(Path.of("/"), "--ro-bind", "/");
    }

    /** The host's own files at their own place. */
    void fromHost(Path place, String... options) {
        mounts.put(place, new Mount(Shows.HOST, List.of(options), null));
    }

    void other(Path place, String... options) {
        mounts.put(place, new Mount(Shows.OTHER, List.of(options), null));
    }

    void writable(Path place, Path backing) {
        mounts.put(place, new Mount(Shows.OTHER, List.of("--bind", backing.toString()), backing));
    }

    /** An empty folder in which a write fails, rather than being lost. */
    void empty(Path place) {
        other(place, "--tmpfs");
        sealed.add(place);
    }

    boolean showsHost(Path place) {
        return mounts.containsKey(place)
                ? mounts.get(place).shows() == Shows.HOST
                : around(place).getValue().shows() == Shows.HOST;
    }

    /** Recreates the links on the way to {@code path} that a mount hides. Call it after all mounts are known. */
    void keepLinksTo(Path path) throws IOException {
        keepLinksTo(path, MAX_LINK_HOPS);
    }

    private void keepLinksTo(Path path, int hopsLeft) throws IOException {
        for (Path step = path; step != null && hopsLeft > 0 && examined.add(step); step = step.getParent()) {
            if (Files.isSymbolicLink(step)) {
                Path link = RealPaths.inRealParent(step);
                if (links.putIfAbsent(link, RealPaths.real(link)) == null) {
                    keepLinksTo(link.resolveSibling(Files.readSymbolicLink(link)), hopsLeft - 1);
                }
            }
        }
    }

    /** Prepares the mount points, and returns bubblewrap's options. */
    List<String> options(Path checkout) throws IOException {
        links.forEach((link, target) -> {
            if (!showsHost(link) && !link.startsWith(checkout)) {
                mounts.putIfAbsent(link, new Mount(Shows.LINK, List.of("--symlink", target.toString()), null));
            }
        });
        List<String> options = new ArrayList<>();
        for (Map.Entry<Path, Mount> mount : mounts.entrySet()) {
            clearWayTo(mount.getKey());
            options.addAll(mount.getValue().options());
            options.add(mount.getKey().toString());
        }
        sealed.stream()
                .filter(place ->
                        mounts.containsKey(place) && mounts.get(place).options().contains("--tmpfs"))
                .forEach(place -> options.addAll(List.of("--remount-ro", place.toString())));
        return options;
    }

    /** Bubblewrap follows links as it makes a mount point, and an earlier command may have left one on the way. */
    private void clearWayTo(Path place) throws IOException {
        Map.Entry<Path, Mount> outer = around(place);
        Path backing = outer.getValue().backing();
        if (backing == null) {
            return;
        }
        Path point = backing.resolve(outer.getKey().relativize(place));
        RealPaths.ensureReal(backing, point.resolveSibling(".").normalize());
        boolean isLink = mounts.getOrDefault(place, outer.getValue()).shows() == Shows.LINK;
        if (isLink || !Files.isDirectory(point, NOFOLLOW_LINKS) || Files.isRegularFile(place)) {
            Folders.delete(point);
        }
    }

    /** The innermost mount above a place. */
    private Map.Entry<Path, Mount> around(Path place) {
        for (Path step = place.getParent(); step != null; step = step.getParent()) {
            Mount mount = mounts.get(step);
            if (mount != null) {
                return Map.entry(step, mount);
            }
        }
        return mounts.firstEntry();
    }
}
