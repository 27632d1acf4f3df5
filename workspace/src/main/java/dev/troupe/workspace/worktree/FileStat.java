package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the file system says of a file or a link.
 *
 * @param inode its low 32 bits, as git keeps them
 * @param changed the ctime, which no command can set back
 */
record FileStat(int inode, Instant modified, Instant changed) {
    /** Null if there is no file or link. */
    static @Nullable FileStat of(Path file) {
        Map<String, Object> found;
        try {
            found = Files.readAttributes(file, "unix:ino,lastModifiedTime,ctime,isDirectory", NOFOLLOW_LINKS);
        } catch (IOException e) {
            return null;
        }
        return Boolean.TRUE.equals(found.get("isDirectory"))
                ? null
                : new FileStat(
                        ((Number) requireNonNull(found.get("ino"))).intValue(),
                        ((FileTime) requireNonNull(found.get("lastModifiedTime"))).toInstant(),
                        ((FileTime) requireNonNull(found.get("ctime"))).toInstant());
    }
}
