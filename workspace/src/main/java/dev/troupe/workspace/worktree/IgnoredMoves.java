package dev.troupe.workspace.worktree;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.troupe.workspace.git.IndexChange;
import dev.troupe.workspace.git.Revision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Finds the tracked files that a task has moved to an ignored path, of which git sees only the removal, and the new
 * files that it has put beside them.
 *
 * <p>A plain rename keeps the inode, which settles the matter. After {@code sed -i}, or {@code cp} and {@code rm}, only
 * the content is left to go by: an ignored file that this task wrote is a move if it resembles a file that is gone or
 * has shrunk to a stub. A build also writes such files, but it gives itself away by writing one for each source, so that
 * its folder holds copies of sources that are still there.
 */
final class IgnoredMoves {
    /** Only a file this small can be a stub, so a command that edits larger ones costs no further look. */
    private static final int MAX_STUB_BYTES = 1024;
    /** A folder with more files than this for each moved one holds packages or build output. */
    private static final int MAX_FILES_PER_MOVE = 20;
    /** Files are compared with others of the same name first. This bounds the comparisons of those that remain. */
    private static final long MAX_COMPARISONS = 4_000_000;

    private static final int MAX_NAMESAKES = 50;

    private final IndexedFolder tree;
    private final String since;
    private final Instant started;
    private final Supplier<Map<String, IndexEntry>> before;
    private final Set<String> destinations;

    /** The former content of each file that is gone or is now a stub, until its new place has been found. */
    private final Map<String, ContentSketch> departed = new LinkedHashMap<>();

    private final Set<String> stubs = new HashSet<>();
    private final Map<String, ContentSketch> sketches = new HashMap<>();
    private Map<String, List<String>> departedByStem = Map.of();
    private Map<String, List<String>> remainingByStem = Map.of();

    /**
     * @param before the index as it was when the command {@code started}
     * @param destinations the ignored folders that this task has moved files into. {@link #find} adds to them.
     */
    IgnoredMoves(
            IndexedFolder tree,
            String since,
            Instant started,
            Supplier<Map<String, IndexEntry>> before,
            Set<String> destinations) {
        this.tree = tree;
        this.since = since;
        this.started = started;
        this.before = before;
        this.destinations = destinations;
    }

    /** The ignored files that must land with these changes. */
    Set<String> find(List<IndexChange> changes) {
        readDeparted(changes);
        Set<String> landing = new LinkedHashSet<>();
        if (departed.isEmpty() && destinations.isEmpty()) {
            return landing;
        }
        Set<String> remaining = new HashSet<>(before.get().keySet());
        Set<String> extensions =
                remaining.stream().map(IgnoredMoves::extensionOf).collect(toSet());
        Map<Integer, IndexChange> byInode = new HashMap<>();
        for (IndexChange change : changes) {
            Optional.ofNullable(before.get().get(change.path())).ifPresent(old -> byInode.put(old.inode(), change));
            if (change.isRemoval()) {
                remaining.remove(change.path());
            } else {
                remaining.add(change.path());
            }
        }
        departedByStem = departed.keySet().stream().collect(groupingBy(IgnoredMoves::stemOf));
        remainingByStem = remaining.stream().collect(groupingBy(IgnoredMoves::stemOf));
        Map<String, Map<String, FileStat>> written = writtenByIgnoredFolder();
        written.values().forEach(files -> landing.addAll(renamed(files, byInode)));
        written.forEach((folder, files) -> {
            List<String> others = files.keySet().stream()
                    .filter(path -> !landing.contains(path))
                    .toList();
            int renames = files.size() - others.size();
            if (others.size() > MAX_FILES_PER_MOVE * (1 + renames + departed.size())) {
                return;
            }
            Map<String, String> sources = matchByContent(others, files);
            List<String> unmatched =
                    others.stream().filter(path -> !sources.containsKey(path)).toList();
            boolean holdsCopies = unmatched.stream().anyMatch(this::isCopyOfRemaining);
            long compiled = unmatched.stream()
                    .filter(path -> remainingByStem.containsKey(stemOf(path)))
                    .count();
            if (holdsCopies || compiled > renames + sources.size()) {
                // A build keeps the names of its sources, so only a file with a new name was moved here.
                sources.entrySet().removeIf(move -> stemOf(move.getKey()).equals(stemOf(move.getValue())));
            }
            landing.addAll(sources.keySet());
            sources.values().forEach(departed::remove);
            files.keySet().stream()
                    .filter(path -> landing.contains(path) && !path.equals(folder))
                    .forEach(path -> destinations.add(parentOf(path)));
            for (String path : holdsCopies ? List.<String>of() : unmatched) {
                // An empty file, such as __init__.py, has no content to be recognised by.
                boolean isSource = extensions.contains(extensionOf(path))
                        && !extensionOf(path).isEmpty();
                if (isIn(destinations, path) && (isSource || hasDepartedNamesake(path))) {
                    landing.add(path);
                }
            }
        });
        return landing;
    }

    private void readDeparted(List<IndexChange> changes) {
        List<IndexChange> removed = changes.stream()
                .filter(change -> change.isRemoval() && !tree.untracked().contains(change.path()))
                .toList();
        List<IndexChange> suspects = withoutSuccessor(removed, changes);
        Set<String> gone = suspects.stream().map(IndexChange::path).collect(toSet());
        gone.forEach(path -> departed.put(path, ContentSketch.of(new byte[0])));
        changes.stream()
                .filter(change -> !change.isNew() && !change.isRemoval())
                .filter(change -> change.in(tree.folder()).toFile().length() <= MAX_STUB_BYTES)
                .forEach(suspects::add);
        List<Revision.Item> items = suspects.stream()
                .map(change -> new Revision.Item(change.path(), change.oldMode(), change.oldId()))
                .filter(Revision.Item::isFile)
                .toList();
        tree.revision(since).forEach(items, (item, content) -> {
            ContentSketch old = ContentSketch.of(content);
            if (gone.contains(item.path())) {
                departed.put(item.path(), old);
            } else if (!old.resembles(sketch(item.path()))) {
                departed.put(item.path(), old);
                stubs.add(item.path());
            }
        });
    }

    /** The removals that no new file answers by its content or its name. Most renames end here, at no cost. */
    private static List<IndexChange> withoutSuccessor(List<IndexChange> removed, List<IndexChange> changes) {
        Map<String, Integer> ids = new HashMap<>();
        Map<String, Integer> names = new HashMap<>();
        changes.stream().filter(IndexChange::isNew).forEach(change -> {
            ids.merge(change.newId(), 1, Integer::sum);
            names.merge(nameOf(change.path()), 1, Integer::sum);
        });
        List<IndexChange> left = new ArrayList<>();
        for (IndexChange change : removed) {
            int sameId = ids.merge(change.oldId(), -1, Integer::sum);
            int sameName = names.merge(nameOf(change.path()), -1, Integer::sum);
            if (sameId < 0 && sameName < 0) {
                left.add(change);
            }
        }
        return left;
    }

    /** The ignored files that this task wrote or moved, grouped by the outermost folder that held no tracked file. */
    private Map<String, Map<String, FileStat>> writtenByIgnoredFolder() {
        Set<String> tracked = before.get().keySet().stream()
                .flatMap(path -> foldersOf(path).stream())
                .collect(toSet());
        Set<Integer> inodes =
                before.get().values().stream().map(IndexEntry::inode).collect(toSet());
        Instant inherited = tree.inheritedAt();
        Map<String, Map<String, FileStat>> written = new LinkedHashMap<>();
        for (String path : tree.git().fields("ls-files", "-z", "--others", "--ignored", "--exclude-standard")) {
            FileStat stat = FileStat.of(tree.folder().resolve(path));
            if (stat == null
                    || tree.untracked().contains(path)
                    || tree.provided().isCopy(path)) {
                continue;
            }
            boolean byThisTask = (inherited == null || !stat.changed().isBefore(inherited))
                    && !(tree.provided().holds(path) && tree.setupFiles().cameAfter(stat));
            // The files in a renamed folder keep their ctime, so the old ones are listed too if they were tracked.
            if (byThisTask || inodes.contains(stat.inode())) {
                String folder = foldersOf(path).stream()
                        .filter(above -> !tracked.contains(above) || destinations.contains(above))
                        .findFirst()
                        .orElse(path);
                written.computeIfAbsent(folder, key -> new LinkedHashMap<>()).put(path, stat);
            }
        }
        return written;
    }

    /** Those of the files that are a tracked file itself under a new path. */
    private List<String> renamed(Map<String, FileStat> files, Map<Integer, IndexChange> byInode) {
        List<String> renamed = new ArrayList<>();
        files.forEach((path, stat) -> {
            IndexChange old = byInode.get(stat.inode());
            if (old != null
                    && requireNonNull(before.get().get(old.path())).is(stat)
                    && (old.isRemoval()
                            || nameOf(old.path()).equals(nameOf(path))
                            || (stubs.contains(old.path()) && !isBackup(path, old.path())))) {
                renamed.add(path);
                departed.remove(old.path());
            }
        });
        return renamed;
    }

    /** The departed file that each of these came from, for those that resemble one. */
    private Map<String, String> matchByContent(List<String> paths, Map<String, FileStat> stats) {
        Map<String, String> sources = new LinkedHashMap<>();
        Set<String> open = new LinkedHashSet<>(departed.keySet());
        for (boolean byName : List.of(true, false)) {
            if (!byName && (long) open.size() * (paths.size() - sources.size()) > MAX_COMPARISONS) {
                break;
            }
            for (String path : paths) {
                if (open.isEmpty() || sources.containsKey(path) || (!byName && isCopyOfRemaining(path))) {
                    continue;
                }
                boolean byThisCommand =
                        !requireNonNull(stats.get(path)).changed().isBefore(started);
                Collection<String> candidates = byName ? departedByStem.getOrDefault(stemOf(path), List.of()) : open;
                candidates.stream()
                        .filter(old -> open.contains(old) && couldBeMove(old, path, byThisCommand))
                        .max(Comparator.comparingDouble(
                                old -> requireNonNull(departed.get(old)).similarity(sketch(path))))
                        .ifPresent(old -> {
                            sources.put(path, old);
                            open.remove(old);
                        });
            }
        }
        return sources;
    }

    /** A copy that was put aside before its file was rewritten is no move, unless one command left only a stub. */
    private boolean couldBeMove(String old, String path, boolean byThisCommand) {
        ContentSketch content = requireNonNull(departed.get(old));
        return content.resembles(sketch(path))
                && !isBackup(path, old)
                && (!stubs.contains(old) || (byThisCommand && 2 * sketch(old).length() <= content.length()));
    }

    private boolean isCopyOfRemaining(String path) {
        return remainingByStem.getOrDefault(stemOf(path), List.of()).stream()
                .limit(MAX_NAMESAKES)
                .anyMatch(source -> sketch(source).resembles(sketch(path)));
    }

    private boolean hasDepartedNamesake(String path) {
        return departedByStem.getOrDefault(stemOf(path), List.of()).stream()
                .anyMatch(old -> nameOf(old).equals(nameOf(path)));
    }

    /** Whether the name is the original's with a suffix, as {@code sed -i.bak} and patch(1) make them. */
    private static boolean isBackup(String path, String original) {
        return nameOf(path).startsWith(nameOf(original)) && !nameOf(path).equals(nameOf(original));
    }

    private ContentSketch sketch(String path) {
        return sketches.computeIfAbsent(
                path, key -> ContentSketch.of(tree.folder().resolve(key)));
    }

    static boolean isIn(Set<String> folders, String path) {
        return foldersOf(path).stream().anyMatch(folders::contains);
    }

    /** The folders above a path, outermost first. */
    private static List<String> foldersOf(String path) {
        List<String> folders = new ArrayList<>();
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            folders.add(path.substring(0, slash));
        }
        return folders;
    }

    static String parentOf(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    static String nameOf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** The name up to its first dot, which a compiler keeps. */
    static String stemOf(String path) {
        String name = nameOf(path);
        int dot = name.indexOf('.', 1);
        return dot < 0 ? name : name.substring(0, dot);
    }

    static String extensionOf(String path) {
        String name = nameOf(path);
        return name.lastIndexOf('.') > 0 ? name.substring(name.lastIndexOf('.')) : "";
    }
}
