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

    /**
     * @param layers a folder that holds its upper layer, or a link to that
     * @param lower its lower layers, topmost first
     */
    private record Overlay(Path layers, List<Path> lower) {}

    /** The overlays that have to be mounted before bubblewrap starts. */
    static final class Pending {
        private final List<Overlay> overlays = new ArrayList<>();

        /**
         * Returns what has to go before bubblewrap on the command line.
         *
         * @param hidden what the sandbox covers. A kept overlay could still show a key that the host has deleted, which
         *     nothing would cover, so a change here has the overlays mounted anew.
         */
        List<String> wrapper(CommandFolders folders, List<Path> hidden, Map<String, String> environment)
                throws IOException {
            if (overlays.isEmpty()) {
                return List.of();
            }
            OverlayNamespace.Mounter mounter = () -> mountFirst(overlays, folders, environment);
            OverlayNamespace kept = folders.overlayNamespace();
            return kept == null ? mounter.prepare() : kept.enter(List.of(overlays, hidden), mounter, environment);
        }
    }

    /** Adds the caches and the shared folders to the mounts. */
    Pending add(List<Path> caches, CommandFolders folders, Mounts mounts) throws IOException {
        Pending pending = new Pending();
        if (this == NONE) {
            caches.forEach(cache -> mounts.fromHost(cache, "--bind", cache.toString()));
            return pending;
        }
        Path root = RealPaths.real(folders.cacheLayers());
        Path setupEntries = folders.layers().caches();
        for (Path cache : caches) {
            String name = Hashes.shortOf(cache.toString(), 12);
            List<Path> lower = setupEntries != null && Files.isDirectory(setupEntries.resolve(name))
                    ? List.of(setupEntries.resolve(name).toRealPath(), cache)
                    : List.of(cache);
            if (!Files.isDirectory(root.resolve(name).resolve("upper"))) {
                Files.createDirectories(root.resolve(name).resolve("upper"));
            }
            mounts.fromHost(cache, options(new Overlay(root.resolve(name), lower), pending));
        }
        for (Map.Entry<String, Path> shared : folders.layers().folders().entrySet()) {
            Path upper = folders.worktree().toRealPath().resolve(shared.getKey());
            // An earlier command may have put a link on the way, which would make a folder of the host writable.
            if (Files.isDirectory(upper) && upper.toRealPath().equals(upper) && Files.isDirectory(shared.getValue())) {
                Path layers = Files.createDirectories(root.resolve("tree-" + Hashes.shortOf(shared.getKey(), 12)));
                link(layers.resolve("upper"), upper);
                mounts.other(
                        folders.checkout().toRealPath().resolve(shared.getKey()),
                        options(new Overlay(layers, List.of(shared.getValue().toRealPath())), pending));
            }
        }
        return pending;
    }

    /** Returns bubblewrap's options for one overlay, and adds that to the pending ones if it must be mounted first. */
    private String[] options(Overlay overlay, Pending pending) throws IOException {
        if (this == BY_UNSHARE) {
            pending.overlays.add(overlay);
            // Mounted aside, so that a worktree or a checkout inside a cache is still the real one.
            return new String[] {"--bind", overlay.layers().resolve("merged").toString()};
        }
        List<String> words = new ArrayList<>();
        overlay.lower().forEach(layer -> words.addAll(0, List.of("--overlay-src", layer.toString())));
        Path upper = overlay.layers().resolve("upper").toRealPath();
        words.addAll(
                List.of("--overlay", upper.toString(), emptyWorkFolder(overlay).toString()));
        return words.toArray(String[]::new);
    }

    private static Path emptyWorkFolder(Overlay overlay) throws IOException {
        // A volatile overlay leaves a mark here that refuses the next mount.
        Folders.delete(overlay.layers().resolve("work/work"));
        return Files.createDirectories(overlay.layers().resolve("work"));
    }

    /** Prepares the folders of an overlay, and returns its line of a mount table. */
    private static String tableLine(Overlay overlay) throws IOException {
        emptyWorkFolder(overlay);
        Files.createDirectories(overlay.layers().resolve("merged"));
        // Relative names and links keep commas, colons and spaces out of mount's options.
        List<String> lower = new ArrayList<>();
        for (int number = 0; number < overlay.lower().size(); number++) {
            link(overlay.layers().resolve("lower" + number), overlay.lower().get(number));
            lower.add("@/lower" + number);
        }
        return ("overlay @/merged overlay userxattr,volatile,lowerdir=" + String.join(":", lower)
                        + ",upperdir=@/upper,workdir=@/work 0 0\n")
                .replace("@", String.valueOf(overlay.layers().getFileName()));
    }

    private static void link(Path link, Path target) throws IOException {
        Files.deleteIfExists(link);
        Files.createSymbolicLink(link, target);
    }

    private static List<String> mountFirst(
            List<Overlay> overlays, CommandFolders folders, Map<String, String> environment) throws IOException {
        StringBuilder table = new StringBuilder();
        for (Overlay overlay : overlays) {
            table.append(tableLine(overlay));
        }
        Path folder = RealPaths.real(folders.cacheLayers());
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
