package dev.troupe.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.troupe.support.io.Hashes;
import dev.troupe.support.io.Lazy;
import dev.troupe.support.io.Threads;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.zip.DeflaterOutputStream;

/**
 * Reads and writes a repository's objects without starting a process for each. One git reads them, since it knows packs
 * and alternates. They are written here, as loose objects. An {@link IOException} tells the caller to let git do the
 * whole job, which then succeeds or names the cause. Thread-safe.
 */
public final class ObjectStore {
    /** A larger object is left to git, which need not hold it in memory. */
    public static final int MAX_BYTES = 8 << 20;

    private static final int MAX_RECENT_BYTES = 8 << 20;
    private static final int MAX_CONCURRENT_WRITES = 32;
    private static final ExecutorService WRITERS =
            Executors.newFixedThreadPool(MAX_CONCURRENT_WRITES, Threads.named("troupe-object-writer"));
    private static final FileAttribute<?> READ_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("r--r--r--"));

    @SuppressWarnings("ArrayRecordComponent")
    public record Stored(String id, byte[] content) {}

    private final Repository repository;
    private final BatchProcess reader;
    private final RecentObjects recent = new RecentObjects(MAX_RECENT_BYTES);
    private final Supplier<String> author;
    private final Supplier<String> committer;

    ObjectStore(Repository repository) {
        this.repository = repository;
        this.reader = new BatchProcess(repository.git(), "cat-file", "--batch=%(objectname) %(objectsize)");
        this.author = Lazy.of(() -> repository.gitAsAuthor().text("var", "GIT_AUTHOR_IDENT"));
        this.committer = Lazy.of(() -> repository.gitAsAuthor().text("var", "GIT_COMMITTER_IDENT"));
    }

    public Stored read(String id) throws IOException {
        return read(id, "");
    }

    /** @param revision the id of a commit or a tree, or what {@link Commits#treeOf} makes of one */
    Stored readTree(String revision) throws IOException {
        return read(revision.replace(Commits.treeOf(""), ""), "tree");
    }

    /** @param type that of the object which the id must lead to, or "" for the object itself */
    private Stored read(String id, String type) throws IOException {
        if (!Git.isObjectId(id)) {
            throw new IOException("not an object id: " + id);
        }
        RecentObjects.Entry known = recent.get(id);
        // If the file is gone, only git can tell whether the object was packed or pruned.
        if (known != null && fileOf(id).toFile().exists()) {
            if (type.isEmpty() || type.equals(known.type())) {
                return new Stored(id, known.content());
            }
            if (type.equals("tree") && known.type().equals("commit")) {
                return read(new String(known.content(), "tree ".length(), id.length(), UTF_8), type);
            }
        }
        return reader.ask(id + (type.isEmpty() ? "" : "^{" + type + "}") + "\n", output -> {
            String[] header = BatchProcess.readUntil(output, '\n').split(" ", 2);
            if (header.length < 2 || header[1].equals("missing") || Long.parseLong(header[1]) > MAX_BYTES) {
                throw new IOException(id + " is missing or too large");
            }
            byte[] content = output.readNBytes(Integer.parseInt(header[1]));
            if (output.read() != '\n') {
                throw new EOFException("git's output ended early");
            }
            return new Stored(header[0], content);
        });
    }

    /** The hash function of this repository's ids. */
    public MessageDigest newDigest() {
        return Hashes.digest("sha256".equals(repository.config().get("extensions.objectformat")) ? "SHA-256" : "SHA-1");
    }

    public String idOf(String type, byte[] content) {
        MessageDigest digest = newDigest();
        digest.update(header(type, content));
        return HexFormat.of().formatHex(digest.digest(content));
    }

    /** Stores an object and returns its id. As in git, the file gets its name only after it has been synced. */
    public String write(String type, byte[] content) throws IOException {
        if (repository.config().containsKey("core.sharedrepository")) {
            throw new IOException("git sets the permissions in a shared repository");
        }
        String id = idOf(type, content);
        recent.add(id, new RecentObjects.Entry(type, content));
        Path file = fileOf(id);
        // The new time keeps git's garbage collector from taking an old object that is about to be used again.
        if (file.toFile().setLastModified(System.currentTimeMillis())) {
            return id;
        }
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(compressed)) {
            out.write(header(type, content));
            out.write(content);
        }
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        // Git's garbage collector removes a file of this name that a crash has left.
        Path draft = folder.resolve(
                "tmp_obj_" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        try (FileChannel channel = FileChannel.open(draft, Set.of(CREATE_NEW, WRITE), READ_ONLY)) {
            compressed.writeTo(Channels.newOutputStream(channel));
            channel.force(true);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            Files.deleteIfExists(draft);
            throw e;
        }
        return id;
    }

    private Path fileOf(String id) {
        return repository.gitDirectory().resolve("objects/" + id.substring(0, 2) + "/" + id.substring(2));
    }

    /** Stores objects side by side, so that the file system can serve many of their syncs with one flush. */
    public void writeAll(String type, List<byte[]> contents) throws IOException {
        List<Callable<String>> writes = contents.stream()
                .<Callable<String>>map(content -> () -> write(type, content))
                .toList();
        try {
            for (Future<String> written : WRITERS.invokeAll(writes)) {
                written.get();
            }
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** Writes the commit that {@code git commit-tree} would. */
    String commit(String tree, String message, List<String> parents) throws IOException {
        StringBuilder text = new StringBuilder("tree " + readTree(tree).id() + "\n");
        for (String parent : parents) {
            text.append("parent ").append(read(parent, "commit").id()).append('\n');
        }
        text.append("author ").append(dated(author.get(), "GIT_AUTHOR_DATE"));
        text.append("\ncommitter ").append(dated(committer.get(), "GIT_COMMITTER_DATE"));
        return write("commit", text.append("\n\n").append(message).toString().getBytes(UTF_8));
    }

    /** Puts the present time into a line of the form "name, address, seconds, zone", unless the user has fixed it. */
    private String dated(String identity, String dateVariable) {
        return repository.environment().getOrDefault(dateVariable, "").isEmpty()
                ? identity.substring(0, identity.lastIndexOf('>') + 2)
                        + Instant.now().getEpochSecond()
                        + identity.substring(identity.lastIndexOf(' '))
                : identity;
    }

    private static byte[] header(String type, byte[] content) {
        return (type + " " + content.length + "\0").getBytes(UTF_8);
    }

    void endProcess() {
        reader.close();
    }
}
