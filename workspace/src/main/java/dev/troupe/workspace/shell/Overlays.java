package dev.troupe.workspace.shell;

import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Hashes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The ways to make build caches writable in bubblewrap, best first. */
enum Overlays {
    /**
     * Mounted before bubblewrap starts, which works with any version of it. They can also be volatile: otherwise the
     * end of each command waits until all that anyone has written to the disk is synced.
     */
    BY_UNSHARE,
    /** Bubblewrap has them from 0.11, and AppArmor may allow it what it denies to unshare. */
    BY_BUBBLEWRAP,
    /** Commands write to the user's own caches. */
    NONE;

    /** Adds the caches and the shared folders to the mounts, and returns what has to go before bubblewrap. */
    List<String> mount(List<Path> caches, CommandFolders folders, Mounts mounts, Map<String, String> environment)
            throws IOException {
        if (this == NONE) {
            caches.forEach(cache -> mounts.fromHost(cache, "--bind", cache.toString()));
            return List.of();
        }
        Path root = RealPaths.real(folders.cacheLayers());
        Path setupEntries = folders.layers().caches();
        StringBuilder table = new StringBuilder();
        for (Path cache : caches) {
            String name = Hashes.shortOf(cache.toString(), 12);
            List<Path> lower = setupEntries != null && Files.isDirectory(setupEntries.resolve(name))
                    ? List.of(setupEntries.resolve(name).toRealPath(), cache)
                    : List.of(cache);
            Files.createDirectories(root.resolve(name).resolve("upper"));
            mounts.fromHost(cache, overlay(root.resolve(name), lower, table));
        }
        for (Map.Entry<String, Path> shared : folders.layers().folders().entrySet()) {
            Path upper = folders.worktree().toRealPath().resolve(shared.getKey());
            // An earlier command may have put a link on the way, which would make a folder of the host writable.
            if (Files.isDirectory(upper) && upper.toRealPath().equals(upper) && Files.isDirectory(shared.getValue())) {
                Path layers = Files.createDirectories(root.resolve("tree-" + Hashes.shortOf(shared.getKey(), 12)));
                link(layers.resolve("upper"), upper);
                mounts.other(
                        folders.checkout().toRealPath().resolve(shared.getKey()),
                        overlay(layers, List.of(shared.getValue().toRealPath()), table));
            }
        }
        return table.isEmpty() ? List.of() : mountFirst(table.toString(), root, environment);
    }

    /**
     * Returns bubblewrap's options for one overlay, and adds a line to the table if it must be mounted first.
     *
     * @param layers a folder that holds its upper layer, or a link to that
     * @param lower its lower layers, topmost first
     */
    private String[] overlay(Path layers, List<Path> lower, StringBuilder table) throws IOException {
        // A volatile overlay leaves a mark here that refuses the next mount.
        Folders.delete(layers.resolve("work/work"));
        Path work = Files.createDirectories(layers.resolve("work"));
        List<String> words = new ArrayList<>();
        if (this == BY_BUBBLEWRAP) {
            lower.forEach(layer -> words.addAll(0, List.of("--overlay-src", layer.toString())));
            words.addAll(
                    List.of("--overlay", layers.resolve("upper").toRealPath().toString(), work.toString()));
            return words.toArray(String[]::new);
        }
        // Relative names and links keep commas, colons and spaces out of mount's options.
        for (int number = 0; number < lower.size(); number++) {
            link(layers.resolve("lower" + number), lower.get(number));
            words.add("@/lower" + number);
        }
        table.append(("overlay @/merged overlay userxattr,volatile,lowerdir=" + String.join(":", words)
                        + ",upperdir=@/upper,workdir=@/work 0 0\n")
                .replace("@", String.valueOf(layers.getFileName())));
        // Mounted aside, so that a worktree or a checkout inside a cache is still the real one.
        return new String[] {
            "--bind", Files.createDirectories(layers.resolve("merged")).toString()
        };
    }

    private static void link(Path link, Path target) throws IOException {
        Files.deleteIfExists(link);
        Files.createSymbolicLink(link, target);
    }

    private static List<String> mountFirst(String table, Path folder, Map<String, String> environment)
            throws IOException {
        Files.writeString(folder.resolve("fstab"), table);
        return List.of(
                program("unshare", environment),
                "--map-root-user",
                "--mount",
                program("bash", environment),
                "--norc",
                "-p",
                "-c",
                "cd \"$1\" && \"$2\" --all --no-mtab --fstab fstab && shift 2 && exec \"$@\"",
                "troupe-overlays",
                folder.toString(),
                program("mount", environment));
    }

    private static String program(String name, Map<String, String> environment) throws IOException {
        return Programs.find(name, environment)
                .orElseThrow(() -> new IOException(name + " is not installed."))
                .toString();
    }
}
