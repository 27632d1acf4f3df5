package dev.troupe.workspace.worktree;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.troupe.workspace.git.BatchProcess;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A git index of version 2, held in memory so that its entries can be changed in place. An entry has ten 32-bit fields
 * of file status, an id, 16 bits of flags, and a path that NULs pad to a multiple of eight bytes.
 */
final class IndexFile {
    private static final int SIGNATURE = 0x44495243;
    private static final int HEADER_BYTES = 12;
    private static final int MODE_OFFSET = 24;
    private static final int ID_OFFSET = 40;
    private static final int PATH_LENGTH_BITS = 0xfff;
    private static final int CHUNK_BYTES = 64 << 10;
    /** Above this size, a native program has the checksum sooner than the JVM does, in spite of its start. */
    private static final int MAX_BYTES_HASHED_HERE = 1 << 20;

    private static final Path SHA1SUM = Path.of("/usr/bin/sha1sum");

    record Entry(int offset, String mode, String id) {}

    private final Path file;
    private final MessageDigest digest;
    private final ByteBuffer bytes;
    /** Where each entry starts, and at last where the entries end. */
    private final int[] offsets;

    private @Nullable FileStat stat;

    /** @throws IOException also if the index uses a feature that is not understood here */
    IndexFile(Path file, MessageDigest digest) throws IOException {
        this.file = file;
        this.digest = digest;
        this.stat = FileStat.of(file);
        try (InputStream in = new FileInputStream(file.toFile())) {
            this.bytes = ByteBuffer.wrap(in.readAllBytes());
        }
        require(bytes.limit() > HEADER_BYTES && bytes.getInt(0) == SIGNATURE && bytes.getInt(4) == 2);
        this.offsets = new int[bytes.getInt(8) + 1];
        int at = HEADER_BYTES;
        for (int i = 0; i < offsets.length - 1; i++) {
            offsets[i] = at;
            // Any other flag marks a conflict, or a file that git is not to look at.
            require(at + pathOffset() < bytes.limit() && pathLength(at) < PATH_LENGTH_BITS);
            at += (pathOffset() + pathLength(at) + 8) & ~7;
        }
        offsets[offsets.length - 1] = at;
        // An extension whose name starts with a capital is a cache, which may be left out.
        for (; at < bytes.limit() - digest.getDigestLength(); at += 8 + bytes.getInt(at + 4)) {
            require(bytes.get(at) >= 'A' && bytes.get(at) <= 'Z');
        }
    }

    private void require(boolean understood) throws IOException {
        if (!understood) {
            throw new IOException(file + " is not a plain index of version 2");
        }
    }

    private int pathOffset() {
        return ID_OFFSET + digest.getDigestLength() + Short.BYTES;
    }

    private int pathLength(int entry) {
        return Short.toUnsignedInt(bytes.getShort(entry + pathOffset() - Short.BYTES));
    }

    /** Whether the file is still the one that was read or saved. */
    boolean isCurrent() {
        FileStat now = FileStat.of(file);
        return now != null
                && stat != null
                && now.inode() == stat.inode()
                && now.modified().equals(stat.modified());
    }

    @Nullable
    Entry find(String rawPath) {
        int position = firstFrom(rawPath);
        if (!pathAt(position).equals(rawPath)) {
            return null;
        }
        int at = offsets[position];
        return new Entry(
                at,
                Integer.toOctalString(bytes.getInt(at + MODE_OFFSET)),
                HexFormat.of().formatHex(bytes.array(), at + ID_OFFSET, at + ID_OFFSET + digest.getDigestLength()));
    }

    boolean hasFilesIn(String rawFolder) {
        return pathAt(firstFrom(rawFolder + "/")).startsWith(rawFolder + "/");
    }

    /** The position of the first entry that does not sort before this path. */
    private int firstFrom(String rawPath) {
        int low = 0;
        int high = offsets.length - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (pathAt(middle).compareTo(rawPath) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** After the last entry, it returns a text that is no path. */
    private String pathAt(int position) {
        int at = offsets[position];
        return position == offsets.length - 1
                ? "\0"
                : new String(bytes.array(), at + pathOffset(), pathLength(at), ISO_8859_1);
    }

    /** Records that the entry's file, as it is on disk now, has this mode and content. */
    void update(Entry entry, Path onDisk, String mode, String id) throws IOException {
        Map<String, Object> status =
                Files.readAttributes(onDisk, "unix:ctime,lastModifiedTime,dev,ino,uid,gid,size", NOFOLLOW_LINKS);
        bytes.position(entry.offset());
        for (String name : List.of("ctime", "lastModifiedTime")) {
            Instant time = ((FileTime) requireNonNull(status.get(name))).toInstant();
            bytes.putInt((int) time.getEpochSecond()).putInt(time.getNano());
        }
        putNumbers(status, "dev", "ino");
        bytes.putInt(Integer.parseInt(mode, 8));
        putNumbers(status, "uid", "gid", "size");
        bytes.put(HexFormat.of().parseHex(id));
    }

    private void putNumbers(Map<String, Object> status, String... names) {
        for (String name : names) {
            bytes.putInt(((Number) requireNonNull(status.get(name))).intValue());
        }
    }

    /** Replaces the file. It gets a true checksum, without which {@code git fsck} and git libraries refuse it. */
    void save() throws IOException {
        Path draft = file.resolveSibling("index-draft");
        int length = offsets[offsets.length - 1];
        try (OutputStream out = new FileOutputStream(draft.toFile())) {
            // The JDK copies what it is given to a native buffer, which is only cheap while it is small.
            for (int at = 0; at < length; at += CHUNK_BYTES) {
                out.write(bytes.array(), at, Math.min(CHUNK_BYTES, length - at));
            }
        }
        Files.write(draft, checksum(draft, length), StandardOpenOption.APPEND);
        // This deletes the old file first. That saves time, because ext4 flushes a file that is renamed over another.
        Files.move(draft, file, StandardCopyOption.REPLACE_EXISTING);
        stat = FileStat.of(file);
    }

    private byte[] checksum(Path draft, int length) throws IOException {
        if (length <= MAX_BYTES_HASHED_HERE || !digest.getAlgorithm().equals("SHA-1") || !Files.isExecutable(SHA1SUM)) {
            digest.update(bytes.array(), 0, length);
            return digest.digest();
        }
        ProcessBuilder builder = new ProcessBuilder(SHA1SUM.toString())
                .directory(new File("/"))
                .redirectInput(draft.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        Process process = builder.start();
        try {
            return HexFormat.of().parseHex(BatchProcess.readUntil(process.getInputStream(), ' '));
        } finally {
            BatchProcess.end(process);
        }
    }
}
