package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one file or folder equal to another, and writes only what differs. It follows no link. */
final class FolderMirror {
    /** From either size on, a folder is worth an overlay or a process that clones it. */
    private static final long LARGE_BYTES = 8L << 20;

    private static final int LARGE_ENTRIES = 1000;

    private final Path worktree;
    private final Instant equalAt;
    private final Predicate<Path> kept;
    private boolean changed;

    /**
     * @param equalAt when the two sides were last made equal. A file of the worktree with a later ctime differs, whatever
     *     its size and mtime say.
     * @param kept the files that must be neither replaced nor removed. It is asked only about files that differ.
     */
    FolderMirror(Path worktree, Instant equalAt, Predicate<Path> kept) {
        this.worktree = worktree;
        this.equalAt = equalAt;
        this.kept = kept;
    }

    /** Whether any call has written or removed something. */
    boolean changed() {
        return changed;
    }

    void mirror(Path from, Path to) throws IOException {
        PosixFileAttributes wanted = attributes(from);
        PosixFileAttributes found = attributes(to);
        if (wanted != null && found != null && wanted.isDirectory() && found.isDirectory()) {
            Set<Path> names = new TreeSet<>();
            Stream.concat(Folders.list(from).stream(), entries(to).stream())
                    .forEach(entry -> names.add(entry.getFileName()));
            for (Path name : names) {
                mirror(from.resolve(name), to.resolve(name));
            }
        } else if (wanted == null || found == null || !isSame(from, wanted, to, found)) {
            if (remove(to) && wanted != null) {
                copy(from, to);
                changed = true;
            }
        }
    }

    /** Removes a path, except for the kept files in it. Returns whether it is gone. */
    boolean remove(Path path) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS) ? empty(path) : !kept.test(path)) {
            changed |= Files.deleteIfExists(path);
            return true;
        }
        return false;
    }

    /** Removes a folder's content, except for the kept files. Returns whether nothing is left. */
    boolean empty(Path folder) throws IOException {
        boolean all = true;
        for (Path entry : entries(folder)) {
            all &= remove(entry);
        }
        return all;
    }

    private boolean isSame(Path from, PosixFileAttributes wanted, Path to, PosixFileAttributes found)
            throws IOException {
        if (wanted.isSymbolicLink() && found.isSymbolicLink()) {
            return Files.readSymbolicLink(from).equals(Files.readSymbolicLink(to));
        }
        FileStat own = FileStat.of(to.startsWith(worktree) ? to : from);
        return wanted.isRegularFile()
                && found.isRegularFile()
                && wanted.size() == found.size()
                && wanted.lastModifiedTime().toMillis()
                        == found.lastModifiedTime().toMillis()
                && own != null
                && !own.changed().isAfter(equalAt);
    }

    /** A command may have taken the permissions away. */
    private static List<Path> entries(Path folder) throws IOException {
        if (!Files.isReadable(folder) || !Files.isWritable(folder) || !Files.isExecutable(folder)) {
            Folders.makePrivate(folder);
        }
        return Folders.list(folder);
    }

    private static @Nullable PosixFileAttributes attributes(Path path) {
        try {
            return Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
        } catch (IOException missing) {
            return null;
        }
    }

    /** Copies to a path that does not exist. Java cannot make reflinks, so anything large is left to cp. */
    static void copy(Path from, Path to) throws IOException {
        requireNonNull(to.getParent()).toFile().setWritable(true);
        if (!isLarge(from) || !cloned(from, to)) {
            Folders.copy(from, to);
        }
    }

    private static boolean cloned(Path from, Path to) throws IOException {
        String clone = System.getProperty("os.name").startsWith("Mac") ? "-c" : "--reflink=auto";
        if (!Files.isExecutable(Path.of("/bin/cp"))) {
            return false;
        }
        ProcessBuilder builder = new ProcessBuilder("/bin/cp", "-RPp", clone, from.toString(), to.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        Process process = builder.start();
        try {
            if (process.waitFor() == 0) {
                return true;
            }
        } catch (InterruptedException e) {
            process.destroyForcibly().onExit().join();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The copy of " + from + " was interrupted.");
        }
        Folders.delete(to);
        return false;
    }

    static boolean isLarge(Path path) throws IOException {
        long bytes = 0;
        int count = 0;
        try (Stream<Path> walk = Files.walk(path)) {
            for (Iterator<Path> entries = walk.iterator(); entries.hasNext(); ) {
                PosixFileAttributes entry = attributes(entries.next());
                bytes += entry == null ? 0 : entry.size();
                if (++count >= LARGE_ENTRIES || bytes >= LARGE_BYTES) {
                    return true;
                }
            }
        }
        return false;
    }
}
