package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Lazy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the files that {@code copy} and {@code setup} gave one worktree equal to their originals. A large ignored folder
 * is an overlay on its original, where those work, and all else is a copy. A tracked file is never touched.
 */
final class ProvidedFiles {
    /** Each overlay adds a mount to every command. */
    private static final int MAX_OVERLAYS = 32;

    private final IndexedFolder tree;
    private final Map<String, Path> copies = new TreeMap<>();
    private final Map<String, Path> outputs = new TreeMap<>();
    private final Map<String, Path> overlays = new TreeMap<>();
    /** When each path that is not an overlay was last made equal to its original. */
    private final Map<String, Instant> equalAt = new TreeMap<>();

    private final Map<Path, Boolean> large = new TreeMap<>();
    private SetupResult.Outputs listed = SetupResult.Outputs.NONE;

    ProvidedFiles(IndexedFolder tree) {
        this.tree = tree;
    }

    void clear() {
        Stream.of(copies, outputs, overlays, equalAt, large).forEach(Map::clear);
        listed = SetupResult.Outputs.NONE;
    }

    Map<String, Path> overlays() {
        return Map.copyOf(overlays);
    }

    void addCopy(String path, Path original) {
        copies.put(path, original);
    }

    /** Whether this is a copy in which nothing has been written since it was made. */
    boolean isUnchangedCopy(String path) throws IOException {
        Instant since = equalAt.get(bare(path));
        return copies.containsKey(bare(path)) && since != null && !changedAfter(inTree(bare(path)), since);
    }

    /** Returns where this file or folder came from, or null if neither copy nor a kept setup provides its place. */
    @Nullable
    Path originalOf(String path) {
        for (String root = path; !root.isEmpty(); root = parentOf(root)) {
            Path original = outputs.getOrDefault(root, copies.get(root));
            if (original != null) {
                return root.equals(path) ? original : original.resolve(path.substring(root.length() + 1));
            }
        }
        return null;
    }

    /** Whether a file has not been written since its place was last made equal to its original. */
    boolean isUntouched(String path, FileStat stat) {
        for (String root = path; !root.isEmpty(); root = parentOf(root)) {
            Instant since = equalAt.get(root);
            if (since != null) {
                return !stat.changed().isAfter(since);
            }
        }
        return false;
    }

    private static boolean changedAfter(Path path, Instant time) throws IOException {
        if (((FileTime) Files.getAttribute(path, "unix:ctime", NOFOLLOW_LINKS))
                .toInstant()
                .isAfter(time)) {
            return true;
        }
        for (Path entry : Files.isDirectory(path, NOFOLLOW_LINKS) ? Folders.list(path) : List.<Path>of()) {
            if (changedAfter(entry, time)) {
                return true;
            }
        }
        return false;
    }

    /** The outputs that lie in no other, without their final slashes. */
    static List<String> outermost(SetupResult.Outputs made) {
        Set<String> all = new HashSet<>();
        Stream.concat(made.unignored().stream(), made.ignored().stream()).forEach(path -> all.add(bare(path)));
        return all.stream()
                .filter(path -> !ProvisionedPaths.isUnder(all, parentOf(path)))
                .sorted()
                .toList();
    }

    /** Takes these outputs of setup in place of the earlier ones, which are removed. {@link #restore} brings them. */
    void replaceOutputs(SetupResult.Outputs made, Path originals) throws IOException {
        List<String> paths = outermost(made);
        List<String> gone = new ArrayList<>(outputs.keySet());
        gone.removeAll(new HashSet<>(paths));
        remove(gone);
        outputs.keySet().forEach(equalAt::remove);
        paths.forEach(equalAt::remove);
        track(made, originals);
    }

    /** Copies what setup has just made here into a folder of this worktree's own, which then holds the originals. */
    void backUp(SetupResult.Outputs made, Path backup) throws IOException {
        Files.createDirectories(backup);
        for (String path : outermost(made)) {
            Path original = backup.resolve(path);
            boolean known = original.equals(outputs.get(path));
            if (!known) {
                clearWayTo(backup, original);
            }
            new FolderMirror(tree.folder(), equalAt.getOrDefault(path, Instant.MIN), file -> false)
                    .mirror(inTree(path), original);
        }
        track(made, backup);
        Instant now = tree.now();
        outputs.keySet().forEach(path -> equalAt.put(path, now));
    }

    /** An earlier setup may have left a file or a link where this one has a folder. */
    private static void clearWayTo(Path root, Path path) throws IOException {
        Path step = root;
        for (Path name : root.relativize(path)) {
            Files.createDirectories(step);
            step = step.resolve(name);
            if (!Files.isDirectory(step, NOFOLLOW_LINKS)) {
                Folders.delete(step);
            }
        }
        Folders.delete(path);
    }

    private void track(SetupResult.Outputs made, Path originals) {
        listed = made;
        outputs.clear();
        outermost(made).forEach(path -> outputs.put(path, originals.resolve(path)));
    }

    /** Stops restoring setup's outputs, and returns their paths. They stay as they are. */
    List<String> forgetOutputs() {
        List<String> paths = List.copyOf(outputs.keySet());
        outputs.clear();
        listed = SetupResult.Outputs.NONE;
        return paths;
    }

    void remove(Collection<String> paths) throws IOException {
        FolderMirror mirror = new FolderMirror(tree.folder(), Instant.MIN, trackedFiles());
        for (String path : paths) {
            overlays.remove(path);
            equalAt.remove(path);
            if (hasRealParents(path)) {
                mirror.remove(inTree(path));
            }
        }
    }

    boolean isMissing(String path) {
        return !Files.exists(inTree(path), NOFOLLOW_LINKS);
    }

    boolean isOutputOrMissing(String path) {
        return outputs.containsKey(path) || isMissing(path);
    }

    /** Puts the chosen paths back as their originals are. */
    void restore(Predicate<String> chosen, boolean useOverlays) throws IOException {
        Map<String, Path> originals = new TreeMap<>(copies);
        originals.keySet().removeIf(path -> ProvisionedPaths.isUnder(outputs.keySet(), path));
        originals.putAll(outputs);
        overlays.keySet().retainAll(originals.keySet());
        Predicate<Path> tracked = trackedFiles();
        Set<String> changed = new HashSet<>();
        for (Map.Entry<String, Path> entry : originals.entrySet()) {
            String path = entry.getKey();
            if (chosen.test(path) && makeParents(path) && restore(path, entry.getValue(), useOverlays, tracked)) {
                changed.add(path);
            }
        }
        if (changed.isEmpty()) {
            return;
        }
        Instant now = tree.now();
        changed.stream().filter(path -> !overlays.containsKey(path)).forEach(path -> equalAt.put(path, now));
        for (String copy : copies.keySet()) {
            if (ProvisionedPaths.isUnder(changed, copy) && hasRealParents(copy)) {
                tree.provided().addCopy(copy, inTree(copy));
            }
        }
        if (changed.stream().anyMatch(outputs::containsKey)) {
            tree.setupFiles().record(listed.unignored(), now);
        }
    }

    /** Returns whether it changed anything. */
    private boolean restore(String path, Path original, boolean useOverlays, Predicate<Path> tracked)
            throws IOException {
        Path own = inTree(path);
        FolderMirror mirror = new FolderMirror(tree.folder(), equalAt.getOrDefault(path, Instant.MIN), tracked);
        overlays.remove(path);
        if (useOverlays && suitsOverlay(path, original)) {
            if (Files.isDirectory(own, NOFOLLOW_LINKS)) {
                mirror.empty(own);
            } else if (mirror.remove(own)) {
                Files.createDirectory(own);
            } else {
                return false;
            }
            equalAt.remove(path);
            overlays.put(path, original);
        } else {
            mirror.mirror(original, own);
        }
        return mirror.changed();
    }

    /** Troupe has to see the files that git does not ignore, because a change to one of them lands. */
    private boolean suitsOverlay(String path, Path original) throws IOException {
        if (overlays.size() >= MAX_OVERLAYS
                || !Files.isDirectory(original, NOFOLLOW_LINKS)
                || listed.unignored().contains(path + "/")) {
            return false;
        }
        if (!large.containsKey(original)) {
            large.put(original, FolderMirror.isLarge(original));
        }
        return requireNonNull(large.get(original));
    }

    /** Turns each overlay into a plain folder with the same content. */
    void flattenOverlays() throws IOException {
        for (Map.Entry<String, Path> overlay : overlays.entrySet()) {
            String path = overlay.getKey();
            if (hasRealParents(path) && Files.isDirectory(inTree(path), NOFOLLOW_LINKS)) {
                boolean untouched = Folders.list(inTree(path)).isEmpty();
                UpperLayers.flatten(overlay.getValue(), inTree(path));
                if (untouched) {
                    equalAt.put(path, tree.now());
                }
            }
        }
        overlays.clear();
    }

    /** Whether a command has deleted an entry at the top of an overlay, as one does that removes the whole folder. */
    boolean hasDeletionInOverlay() throws IOException {
        for (String path : overlays.keySet()) {
            if (hasRealParents(path) && Files.isDirectory(inTree(path), NOFOLLOW_LINKS)) {
                for (Path entry : Folders.list(inTree(path))) {
                    if (UpperLayers.isWhiteout(entry)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** Makes one entry of an overlay visible to the host, where the file tools work. */
    void copyUp(String path) throws IOException {
        for (Map.Entry<String, Path> overlay : overlays.entrySet()) {
            String folder = overlay.getKey();
            if (path.startsWith(folder + "/") && hasRealParents(path)) {
                UpperLayers.copyUp(overlay.getValue(), inTree(folder), Path.of(path.substring(folder.length() + 1)));
            }
        }
    }

    private boolean makeParents(String path) throws IOException {
        Path parent = inTree(parentOf(path));
        boolean removedByTask = listed.trackedParents().contains(parentOf(path)) && !Files.exists(parent);
        if (removedByTask || !hasRealParents(path)) {
            return false;
        }
        Files.createDirectories(parent);
        return true;
    }

    /** A task may have put a link or a file on the way, and Troupe writes here from outside the sandbox. */
    boolean hasRealParents(String path) {
        for (String above = parentOf(path); !above.isEmpty(); above = parentOf(above)) {
            if (!isMissing(above) && !Files.isDirectory(inTree(above), NOFOLLOW_LINKS)) {
                return false;
            }
        }
        return true;
    }

    private Predicate<Path> trackedFiles() {
        Supplier<Set<String>> names = Lazy.of(() -> new HashSet<>(tree.files()));
        return file -> names.get().contains(tree.folder().relativize(file).toString());
    }

    private Path inTree(String path) {
        return tree.folder().resolve(path);
    }

    static String parentOf(String path) {
        return path.substring(0, Math.max(0, bare(path).lastIndexOf('/')));
    }

    private static String bare(String path) {
        return ProvisionedPaths.bare(path);
    }
}
