package dev.troupe.cluster.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.troupe.support.io.Folders;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * Packs the ignored files that a plan copies into a zip for a node. Zip does not record links or the executable bit, so
 * each entry's name starts with a letter for its kind.
 */
public final class CopiedFilesArchive {
    private static final char FOLDER = 'd';
    private static final char LINK = 'l';
    private static final char PROGRAM = 'x';
    private static final char FILE = 'f';

    private CopiedFilesArchive() {}

    /**
     * Writes the archive. As on one machine, a named path that is a link is followed, and links below it stay links.
     */
    public static void write(Path root, List<String> paths, Path archive) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)))) {
            zip.setLevel(Deflater.BEST_SPEED);
            Set<String> written = new HashSet<>();
            for (String path : paths) {
                if (Files.exists(root.resolve(path))) {
                    add(zip, root.resolve(path).toRealPath(), Path.of(path), written);
                }
            }
        }
    }

    private static void add(ZipOutputStream zip, Path source, Path name, Set<String> written) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(source, BasicFileAttributes.class, NOFOLLOW_LINKS);
        if (attributes.isOther() || !written.add(name.toString())) {
            return;
        }
        char kind = attributes.isDirectory()
                ? FOLDER
                : attributes.isSymbolicLink() ? LINK : Files.isExecutable(source) ? PROGRAM : FILE;
        zip.putNextEntry(new ZipEntry(kind + name.toString()).setLastModifiedTime(attributes.lastModifiedTime()));
        if (kind == FOLDER) {
            for (Path child : Folders.list(source)) {
                add(zip, child, name.resolve(child.getFileName()), written);
            }
        } else if (kind == LINK) {
            zip.write(Files.readSymbolicLink(source).toString().getBytes(UTF_8));
        } else {
            Files.copy(source, zip);
        }
    }

    /**
     * Extracts the archive. An existing file is kept, since another agent may be reading it. Nothing is written through
     * a link.
     */
    public static void read(Path archive, Path root) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(new BufferedInputStream(Files.newInputStream(archive)))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path target = root.resolve(entry.getName().substring(1)).normalize();
                if (!target.startsWith(root)) {
                    throw new IOException("a copied path leaves the repository: " + entry.getName());
                }
                if (!Files.exists(target, NOFOLLOW_LINKS) && !isBehindLink(root, target)) {
                    Files.createDirectories(requireNonNull(target.getParent()));
                    extract(zip, entry, target);
                }
            }
        }
    }

    private static boolean isBehindLink(Path root, Path target) {
        return Stream.iterate(target, path -> !root.equals(path), Path::getParent)
                .anyMatch(Files::isSymbolicLink);
    }

    private static void extract(ZipInputStream zip, ZipEntry entry, Path target) throws IOException {
        char kind = entry.getName().charAt(0);
        if (kind == FOLDER) {
            Files.createDirectory(target);
        } else if (kind == LINK) {
            Files.createSymbolicLink(target, Path.of(new String(zip.readAllBytes(), UTF_8)));
        } else {
            Files.copy(zip, target);
            Files.setPosixFilePermissions(
                    target, PosixFilePermissions.fromString(kind == PROGRAM ? "rwx------" : "rw-------"));
            Files.setLastModifiedTime(target, entry.getLastModifiedTime());
        }
    }
}
