package dev.troupe.workspace.worktree;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.troupe.workspace.git.IndexChange;
import dev.troupe.workspace.git.Revision;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * Finds the tracked files that a command has renamed to an ignored path, of which git sees only the removal.
 *
 * <p>A rename keeps the inode, and a build's copy does not. But {@code sed -i} after a move replaces the inode too, so
 * a file also counts if it has a removed file's name, most of what the command wrote in that ignored folder is like it,
 * and one of those files is more than a copy.
 */
final class IgnoredMoves {
    private final IndexedFolder tree;
    private final String since;
    private final Instant started;
    private final Supplier<Map<String, IndexEntry>> before;

    /** @param before the index as it was when the command {@code started} */
    IgnoredMoves(IndexedFolder tree, String since, Instant started, Supplier<Map<String, IndexEntry>> before) {
        this.tree = tree;
        this.since = since;
        this.started = started;
        this.before = before;
    }

    /** The new paths. */
    Set<String> find(List<IndexChange> changes) {
        List<IndexChange> removed = changes.stream()
                .filter(change -> change.isRemoval() && !tree.untracked().contains(change.path()))
                .toList();
        List<IndexChange> vanished = withoutSuccessor(removed, changes);
        Set<String> moved = new LinkedHashSet<>();
        if (vanished.isEmpty()) {
            return moved;
        }
        Map<Integer, IndexChange> byInode = new HashMap<>();
        for (IndexChange change : changes) {
            IndexEntry entry = before.get().get(change.path());
            if (entry != null) {
                byInode.put(entry.inode(), change);
            }
        }
        Map<String, List<IndexChange>> byName = vanished.stream().collect(groupingBy(change -> nameOf(change.path())));
        writtenByIgnoredFolder().forEach((folder, files) -> {
            Map<String, IndexChange> namesakes = new LinkedHashMap<>();
            files.forEach((path, stat) -> {
                IndexChange old = byInode.get(stat.inode());
                // A stub may have taken the old place. But then a new name is that of a backup, as from sed -i.bak.
                if (old != null
                        && Objects.requireNonNull(before.get().get(old.path())).is(stat)
                        && (old.isRemoval() || nameOf(old.path()).equals(nameOf(path)))) {
                    moved.add(path);
                }
                byName.getOrDefault(nameOf(path), List.of()).stream()
                        .max(Comparator.comparingInt(change -> commonEnd(change.path(), path)))
                        .ifPresent(change -> namesakes.put(path, change));
            });
            if (2 * namesakes.size() >= files.size()
                    && (!Collections.disjoint(moved, namesakes.keySet())
                            || replacesSibling(folder, namesakes)
                            || anyEdited(namesakes))) {
                moved.addAll(namesakes.keySet());
            }
        });
        return moved;
    }

    /** Those removals that no new file answers by its content or its name. Most renames end here, at no cost. */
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

    /** The ignored files that the command wrote or moved, by the outermost folder that holds no tracked file. */
    private Map<String, Map<String, FileStat>> writtenByIgnoredFolder() {
        Set<String> tracked = before.get().keySet().stream()
                .flatMap(path -> foldersOf(path).stream())
                .collect(toSet());
        Set<Integer> inodes =
                before.get().values().stream().map(IndexEntry::inode).collect(toSet());
        Map<String, Map<String, FileStat>> written = new LinkedHashMap<>();
        for (String path : tree.git().fields("ls-files", "-z", "--others", "--ignored", "--exclude-standard")) {
            FileStat stat = FileStat.of(tree.folder().resolve(path));
            // The files in a renamed folder keep their ctime, so the old ones are listed too if they were tracked.
            if (stat != null
                    && !tree.untracked().contains(path)
                    && (!stat.changed().isBefore(started) || inodes.contains(stat.inode()))) {
                String folder = foldersOf(path).stream()
                        .filter(above -> !tracked.contains(above))
                        .findFirst()
                        .orElse(path);
                written.computeIfAbsent(folder, key -> new LinkedHashMap<>()).put(path, stat);
            }
        }
        return written;
    }

    /** Whether the ignored folder stands beside one that is gone. At the root, that is as likely a build's. */
    private boolean replacesSibling(String folder, Map<String, IndexChange> namesakes) {
        String parent = folder.substring(0, folder.lastIndexOf('/') + 1);
        return !parent.isEmpty()
                && namesakes.values().stream()
                        .flatMap(old -> foldersOf(old.path()).stream())
                        .filter(above -> above.equals(parent + nameOf(above)))
                        .anyMatch(above -> !Files.exists(tree.folder().resolve(above), NOFOLLOW_LINKS));
    }

    /** Whether one of them differs from the removed file, and yet has at least half of its words. */
    private boolean anyEdited(Map<String, IndexChange> namesakes) {
        List<Revision.Item> items = new ArrayList<>();
        namesakes.forEach((path, old) -> items.add(new Revision.Item(path, old.oldMode(), old.oldId())));
        items.removeIf(
                item -> !item.isFile() || !Files.isRegularFile(tree.folder().resolve(item.path()), NOFOLLOW_LINKS));
        AtomicBoolean found = new AtomicBoolean();
        tree.revision(since).forEach(items, (item, old) -> {
            Path file = tree.folder().resolve(item.path());
            if (!found.get() && file.toFile().length() <= 4L * old.length + 1024) {
                found.set(isEdit(new String(old, ISO_8859_1), file));
            }
        });
        return found.get();
    }

    private static boolean isEdit(String old, Path file) {
        try {
            String now = Files.readString(file, ISO_8859_1);
            Set<String> words = Set.copyOf(List.of(now.split("\\W+")));
            List<String> oldWords = List.of(old.split("\\W+"));
            return !now.equals(old)
                    && 2 * oldWords.stream().filter(words::contains).count() >= oldWords.size();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Outermost first. */
    private static List<String> foldersOf(String path) {
        List<String> folders = new ArrayList<>();
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            folders.add(path.substring(0, slash));
        }
        return folders;
    }

    static String nameOf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private static int commonEnd(String one, String other) {
        int length = 0;
        while (length < Math.min(one.length(), other.length())
                && one.charAt(one.length() - 1 - length) == other.charAt(other.length() - 1 - length)) {
            length++;
        }
        return length;
    }
}
