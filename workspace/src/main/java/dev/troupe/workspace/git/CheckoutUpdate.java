package dev.troupe.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Hashes;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Writes a merge into the user's files so that it can be cut off at any moment. All new versions are drafted aside,
 * each replaces its file by a rename, and removals come afterwards. Until the last step a record names the trees before
 * and after, from which the next update learns what this one had done.
 */
final class CheckoutUpdate implements AutoCloseable {
    /** The temporary name of a new version that has to be copied to another file system before it can be renamed. */
    private static final String NEARBY_DRAFT = ".troupe-apply";

    private final Repository repository;
    private final Path root;
    private final Path folder;
    private final Path drafts;
    private final Path record;
    private final FileChannel lock;

    /** Waits for any other update of this checkout. */
    CheckoutUpdate(Repository repository) throws IOException {
        this.repository = repository;
        this.root = repository.checkout();
        this.folder = Folders.createPrivate(
                repository.runs().home().resolve("apply").resolve(Hashes.shortOf(root.toString(), 12)));
        this.drafts = folder.resolve("drafts");
        this.record = folder.resolve("unfinished");
        this.lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        lock.lock();
        clean();
    }

    /** Returns the path for a temporary index, which lasts until this update is closed. */
    Path index(String name) {
        return folder.resolve(name + ".index");
    }

    /**
     * If an update to {@code tip} was interrupted, undoes in the index of {@code git} what it wrote. No file is
     * changed.
     */
    void rewind(Git git, String tip) throws IOException {
        List<String> trees =
                Files.exists(record) ? List.of(Files.readString(record).split(" ")) : List.of();
        if (trees.size() != 3
                || !trees.get(0).equals(tip)
                || !repository.commits().exist(trees)) {
            return;
        }
        Set<String> pending = IndexChange.rawPaths(IndexChange.since(git, trees.get(2)));
        List<IndexChange> planned = IndexChange.between(git, trees.get(1), trees.get(2));
        planned.stream()
                .map(change -> change.in(root).resolveSibling(NEARBY_DRAFT))
                .filter(draft -> !isUnderFile(draft))
                .forEach(Folders::delete);
        IndexChange.undo(
                git,
                planned.stream()
                        .filter(change -> !pending.contains(change.rawPath()))
                        .toList());
    }

    /** Has git write the new versions aside, with the line ends and filters of {@code tree}. */
    void draft(String tree, List<IndexChange> changes) throws IOException {
        Git git = repository.gitFor(Files.createDirectories(drafts), index("drafts"));
        git.text("read-tree", tree);
        String paths = changes.stream()
                .filter(CheckoutUpdate::writes)
                .map(change -> change.rawPath() + "\0")
                .collect(joining());
        git.fed(paths.getBytes(ISO_8859_1)).text("checkout-index", "-z", "--stdin");
    }

    /** @param edited the raw paths of files whose content exists nowhere else, and so must outlast a power cut */
    void install(String tip, String before, String after, List<IndexChange> changes, Set<String> edited)
            throws IOException {
        Folders.publish(record, String.join(" ", tip, before, after));
        List<IndexChange> blocked = new ArrayList<>();
        for (IndexChange change : changes) {
            if (!writes(change)) {
                continue;
            }
            if (Files.isDirectory(change.in(root), NOFOLLOW_LINKS) || isUnderFile(change.in(root))) {
                blocked.add(change);
            } else {
                replace(change, edited.contains(change.rawPath()));
            }
        }
        for (IndexChange change : changes) {
            if (change.isRemoval() && !change.isRepository()) {
                remove(change.in(root));
            }
        }
        for (IndexChange change : blocked) {
            if (isUnderFile(change.in(root))) {
                throw new IOException("a file or link is in the way of " + change.path());
            }
            removeEmptyFolders(change.in(root));
            replace(change, true);
        }
        Files.delete(record);
    }

    private static boolean writes(IndexChange change) {
        return !change.isRemoval() && !change.newMode().equals(Revision.GITLINK);
    }

    private boolean isUnderFile(Path file) {
        for (Path above = file.getParent(); above != null && !above.equals(root); above = above.getParent()) {
            if (Files.exists(above, NOFOLLOW_LINKS) && !Files.isDirectory(above, NOFOLLOW_LINKS)) {
                return true;
            }
        }
        return false;
    }

    private void replace(IndexChange change, boolean sync) throws IOException {
        Path draft = change.in(drafts);
        Path file = change.in(root);
        Files.createDirectories(requireNonNull(file.getParent()));
        boolean regular = Files.isRegularFile(draft, NOFOLLOW_LINKS);
        if (regular && sync) {
            Folders.sync(draft);
        }
        if (regular && Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            Set<PosixFilePermission> rights = Files.getPosixFilePermissions(file);
            Files.setPosixFilePermissions(
                    draft,
                    change.oldMode().equals(change.newMode())
                            ? rights
                            : FileModes.withExecute(rights, change.isExecutable()));
        }
        try {
            Files.move(draft, file, ATOMIC_MOVE);
        } catch (AtomicMoveNotSupportedException e) {
            Path nearby = file.resolveSibling(NEARBY_DRAFT);
            Folders.copy(draft, nearby);
            if (regular && sync) {
                Folders.sync(nearby);
            }
            Files.move(nearby, file, ATOMIC_MOVE);
        }
    }

    private void remove(Path file) throws IOException {
        Files.deleteIfExists(file);
        for (Path above = file.getParent(); above != null && !above.equals(root); above = above.getParent()) {
            if (!above.toFile().delete()) {
                break;
            }
        }
    }

    private static void removeEmptyFolders(Path path) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            for (Path inner : Folders.list(path)) {
                removeEmptyFolders(inner);
            }
            Files.delete(path);
        }
    }

    private void clean() {
        Folders.list(folder).stream()
                .filter(part -> !part.equals(record) && !part.endsWith("lock"))
                .forEach(Folders::delete);
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            clean();
        }
    }
}
