package dev.troupe.workspace.shell;

import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Hashes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    /** Adds the caches to the mounts, and returns what has to go before bubblewrap on the command line. */
    List<String> mount(List<Path> caches, Path scratch, Mounts mounts, Map<String, String> environment)
            throws IOException {
        StringBuilder table = new StringBuilder();
        for (Path cache : caches) {
            if (this == NONE) {
                mounts.fromHost(cache, "--bind", cache.toString());
                continue;
            }
            String name = Hashes.shortOf(cache.toString(), 12);
            Path layers = scratch.resolve("caches").resolve(name);
            Path upper = Files.createDirectories(layers.resolve("upper"));
            // A volatile overlay leaves a mark here that refuses the next mount.
            Folders.delete(layers.resolve("work/work"));
            Path work = Files.createDirectories(layers.resolve("work"));
            if (this == BY_BUBBLEWRAP) {
                mounts.fromHost(
                        cache, "--overlay-src", cache.toString(), "--overlay", upper.toString(), work.toString());
            } else {
                // Mounted aside, so that a worktree or a checkout inside a cache is still the real one.
                mounts.fromHost(
                        cache,
                        "--bind",
                        Files.createDirectories(layers.resolve("merged")).toString());
                // Relative names and a link keep commas, colons and spaces out of mount's options.
                Files.deleteIfExists(layers.resolve("lower"));
                Files.createSymbolicLink(layers.resolve("lower"), cache);
                table.append(("overlay @/merged overlay userxattr,volatile,lowerdir=@/lower,upperdir=@/upper,"
                                + "workdir=@/work 0 0\n")
                        .replace("@", name));
            }
        }
        return table.isEmpty() ? List.of() : mountFirst(table.toString(), scratch.resolve("caches"), environment);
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
