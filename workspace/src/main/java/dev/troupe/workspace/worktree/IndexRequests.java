package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import dev.troupe.workspace.git.FileModes;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.IndexChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What one command did to the index of its own git, beyond what the files show.
 *
 * @param forced ignored files that it tracks, by {@code git add -f} or {@code git mv}
 * @param untracked what it took out of the index and left on disk
 * @param restaged files that it staged anew, which may differ only in how their line ends are recorded
 * @param fileless what it staged with no file behind it
 */
record IndexRequests(List<String> forced, List<String> untracked, List<IndexChange> restaged, List<String> fileless) {
    static final IndexRequests NONE = new IndexRequests(List.of(), List.of(), List.of(), List.of());

    /**
     * Also gives each file the executable bit that the command has staged for it.
     *
     * @param before the tree's own index, as it was before the command
     */
    static IndexRequests read(IndexedFolder tree, String base, Supplier<Map<String, IndexEntry>> before)
            throws IOException {
        Optional<Path> index = tree.shadowGitDir().changedIndex();
        if (index.isEmpty()) {
            return NONE;
        }
        Git git = tree.git().withIndex(index.get()).withVariable("GIT_NO_LAZY_FETCH", "1");
        List<IndexChange> staged = new ArrayList<>(IndexChange.since(git, base));
        if (staged.stream().anyMatch(IndexChange::isRemoval)) {
            // Git lists a path with an unresolved conflict as it lists a removal, though the path is still tracked.
            Set<String> unmerged =
                    new HashSet<>(git.fields("diff-index", "--cached", "-z", "--name-only", "--diff-filter=U", base));
            staged.removeIf(change -> unmerged.contains(change.path()));
        }
        tree.untracked()
                .retainAll(staged.stream()
                        .filter(IndexChange::isRemoval)
                        .map(IndexChange::path)
                        .collect(toSet()));
        if (!staged.isEmpty()) {
            Set<IndexChange> earlier = new HashSet<>(
                    IndexChange.since(git.withIndex(tree.shadowGitDir().earlierIndex()), base));
            staged.removeIf(earlier::contains);
        }
        tree.shadowGitDir().rememberIndex();
        Map<String, IndexEntry> entries = staged.isEmpty() ? Map.of() : IndexEntry.all(git);
        List<String> left = new ArrayList<>();
        List<IndexChange> restaged = new ArrayList<>();
        List<String> fileless = new ArrayList<>();
        for (IndexChange change : staged) {
            Path file = change.in(tree.folder());
            IndexEntry entry = entries.get(change.path());
            if (change.isRemoval() && FileStat.of(file) != null) {
                left.add(change.path());
            } else if (entry != null && !change.newId().equals(change.oldId()) && !entry.intentToAdd()) {
                if (entry.inode() == 0) {
                    fileless.add(change.path());
                } else if (!change.isNew() && mayBeUnwritten(tree, change.path(), before)) {
                    restaged.add(change);
                }
            }
            if (change.changesExecutable() && isInside(tree, file)) {
                Files.setPosixFilePermissions(
                        file, FileModes.withExecute(Files.getPosixFilePermissions(file), change.isExecutable()));
            }
        }
        List<String> forced = git.fields("ls-files", "-z", "--cached", "--ignored", "--exclude-standard").stream()
                .filter(path -> FileStat.of(tree.folder().resolve(path)) != null)
                .toList();
        return new IndexRequests(forced, untrackedAmong(left, tree, git, before), restaged, fileless);
    }

    /** After {@code git mv a b}, a new file called a is also missing from the index. It is not meant to stay out. */
    private static List<String> untrackedAmong(
            List<String> left, IndexedFolder tree, Git git, Supplier<Map<String, IndexEntry>> before) {
        if (left.isEmpty()) {
            return left;
        }
        Set<String> unignored = new HashSet<>(git.fields("ls-files", "-z", "--others", "--exclude-standard"));
        return left.stream()
                .filter(path -> !unignored.contains(path) || isUnwritten(tree, path, before))
                .toList();
    }

    private static boolean isUnwritten(IndexedFolder tree, String path, Supplier<Map<String, IndexEntry>> before) {
        IndexEntry entry = before.get().get(path);
        return entry != null && entry.is(FileStat.of(tree.folder().resolve(path)));
    }

    /**
     * Undoing a change, such as one of line ends alone, clears the entry's inode. Such an entry cannot show that its
     * file was written.
     */
    private static boolean mayBeUnwritten(IndexedFolder tree, String path, Supplier<Map<String, IndexEntry>> before) {
        IndexEntry entry = before.get().get(path);
        return (entry != null && entry.inode() == 0) || isUnwritten(tree, path, before);
    }

    /** A command writes that index, so a path in it may lead anywhere, also through a link. */
    private static boolean isInside(IndexedFolder tree, Path file) throws IOException {
        return Files.isRegularFile(file, NOFOLLOW_LINKS)
                && file.toRealPath().startsWith(tree.folder().toRealPath());
    }
}
