package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.UserDefinedFileAttributeView;

/**
 * Works on the upper layer of an overlay that is not mounted. Overlayfs records a deletion there as a device file, called
 * a whiteout, and marks a folder that replaces the lower one as opaque.
 */
final class UpperLayers {
    private static final String OPAQUE = "overlay.opaque";

    private UpperLayers() {}

    /** Makes the upper folder hold all that the overlay shows, so that it needs no lower one. */
    static void flatten(Path lower, Path upper) throws IOException {
        if (Files.isDirectory(lower, NOFOLLOW_LINKS) && isMerged(upper)) {
            upper.toFile().setWritable(true);
            for (Path entry : Folders.list(lower)) {
                Path own = upper.resolve(entry.getFileName());
                if (!Files.exists(own, NOFOLLOW_LINKS)) {
                    FolderMirror.copy(entry, own);
                } else if (isWhiteout(own)) {
                    Files.delete(own);
                } else {
                    flatten(entry, own);
                }
            }
        }
    }

    /** Brings one entry up, if the overlay shows it and its parent is up already. A folder comes without its content. */
    static void copyUp(Path lower, Path upper, Path relative) throws IOException {
        Path from = lower;
        Path to = upper;
        for (Path name : relative) {
            if (!Files.isDirectory(from, NOFOLLOW_LINKS) || !isMerged(to)) {
                return;
            }
            from = from.resolve(name);
            to = to.resolve(name);
        }
        if (Files.exists(to, NOFOLLOW_LINKS)) {
            return;
        }
        if (Files.isDirectory(from, NOFOLLOW_LINKS)) {
            Files.createDirectory(to);
        } else {
            Folders.copy(from, to);
        }
    }

    /** Removes whatever hides an entry of the lower layer. What the upper one merely adds stays. */
    static void uncover(Path lower, Path upper) throws IOException {
        for (Path own : Folders.list(upper)) {
            Path hidden = lower.resolve(own.getFileName());
            if (Files.isDirectory(hidden, NOFOLLOW_LINKS) && Files.isReadable(own) && isMerged(own)) {
                uncover(hidden, own);
            } else if (Files.exists(hidden, NOFOLLOW_LINKS)) {
                upper.toFile().setWritable(true);
                Folders.delete(own);
            }
        }
    }

    static boolean isWhiteout(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS)
                .isOther();
    }

    private static boolean isMerged(Path upper) throws IOException {
        return Files.isDirectory(upper, NOFOLLOW_LINKS)
                && !Files.getFileAttributeView(upper, UserDefinedFileAttributeView.class)
                        .list()
                        .contains(OPAQUE);
    }
}
