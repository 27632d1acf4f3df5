package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Gives tracked files new content, with the result that git's checkout has. A file that is already like a new one is written
 * in place, since freeing its inode and its blocks costs several times as much as the write.
 */
final class CheckoutWriter {
    private static final String STATUS = "unix:mode,nlink";

    /** The type, permissions and number of names that a new file has turned out to have, by whether it is executable. */
    private final Map<Boolean, Map<String, Object>> statusOfNew = new HashMap<>();

    void replace(Path file, byte[] content, boolean executable) throws IOException {
        if (Files.readAttributes(file, STATUS, NOFOLLOW_LINKS).equals(statusOfNew.get(executable))) {
            try (FileChannel channel = FileChannel.open(file, WRITE, NOFOLLOW_LINKS)) {
                Channels.newOutputStream(channel).write(content);
                channel.truncate(content.length);
            }
            return;
        }
        Files.delete(file);
        // The umask applies to these permissions, as it does in git.
        String permissions = executable ? "rwxrwxrwx" : "rw-rw-rw-";
        try (OutputStream out = Channels.newOutputStream(Files.newByteChannel(
                file,
                Set.of(CREATE_NEW, WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))))) {
            out.write(content);
        }
        statusOfNew.put(executable, Files.readAttributes(file, STATUS, NOFOLLOW_LINKS));
    }
}
