package dev.troupe.support.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** File operations that {@link Files} lacks. None of them follows a symbolic link. */
public final class Folders {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    private Folders() {}

    /** Creates a folder and any missing parents, so that only their owner can open them. */
    public static Path createPrivate(Path folder) throws IOException {
        return Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    }

    /** Gives the owner all permissions on a folder, and others none. The path must not be a link. */
    public static void makePrivate(Path folder) throws IOException {
        Files.setPosixFilePermissions(folder, OWNER_ONLY);
    }

    /** Deletes a file, or a folder with its content, even if a build has removed the permissions to do so. */
    public static void delete(Path path) {
        try {
            if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
                File folder = path.toFile();
                if (!folder.canRead() || !folder.canWrite() || !folder.canExecute()) {
                    folder.setReadable(true);
                    folder.setWritable(true);
                    folder.setExecutable(true);
                }
                list(path).forEach(Folders::delete);
            }
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The entries of a folder, sorted. A folder that is not there has none. */
    public static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void copy(Path from, Path to) {
        try {
            if (Files.isDirectory(from, NOFOLLOW_LINKS)) {
                Files.createDirectories(to);
                list(from).forEach(entry -> copy(entry, to.resolve(entry.getFileName())));
            } else if (Files.isSymbolicLink(from) || Files.isRegularFile(from)) {
                Files.copy(
                        from,
                        to,
                        NOFOLLOW_LINKS,
                        StandardCopyOption.COPY_ATTRIBUTES,
                        StandardCopyOption.REPLACE_EXISTING);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static long bytes(Path path) {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            return Files.isReadable(path)
                    ? list(path).stream().mapToLong(Folders::bytes).sum()
                    : 0;
        }
        return Files.isSymbolicLink(path) ? 0 : path.toFile().length();
    }

    /** Writes a file so that it appears whole or not at all, and survives a power cut. */
    public static void publish(Path file, String content) {
        try {
            Path draft = draftOf(file);
            Files.writeString(
                    draft,
                    content,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            sync(requireNonNull(file.getParent()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Returns the temporary path at which this process writes a file before it moves it into place. It creates the
     * folder if that is missing.
     */
    static Path draftOf(Path file) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        return file.resolveSibling(
                "." + file.getFileName() + "." + ProcessHandle.current().pid());
    }

    public static void sync(Path folder) {
        try (FileChannel channel = FileChannel.open(folder)) {
            channel.force(true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
