package dev.troupe.cluster.protocol;

import dev.troupe.cluster.protocol.Message.Chunk;
import dev.troupe.cluster.protocol.Message.OfferedFile;
import dev.troupe.cluster.protocol.Message.ReadChunk;
import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sends files over a link. The receiver asks for one chunk at a time, so that memory is bounded and other messages are
 * not held up.
 */
public final class FileTransfer implements AutoCloseable {
    static final int CHUNK_BYTES = 1 << 20;

    /** Writes the file that is to be sent. */
    public interface Producer {
        void write(Path file) throws IOException;
    }

    /** Uses a received file. The file is deleted afterwards if it is still there. */
    public interface Receiver {
        void read(Path file) throws IOException;
    }

    private final Link link;
    private final Path folder;
    private final AtomicLong ids = new AtomicLong();

    /** @param folder holds the files during their transfer, and must hold nothing else */
    public FileTransfer(Link link, Path folder) {
        this.link = link;
        this.folder = folder;
    }

    public OfferedFile offer(Producer producer) throws IOException {
        long id = ids.incrementAndGet();
        producer.write(newFile(id));
        return new OfferedFile(
                id, Files.size(fileOf(id)), read(new ReadChunk(id, 0)).bytes());
    }

    /** Reads one chunk of an offered file, and deletes the file after its last chunk. */
    public Chunk read(ReadChunk request) throws IOException {
        Path file = fileOf(request.file());
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(request.offset());
            bytes = in.readNBytes(CHUNK_BYTES);
        }
        if (request.offset() + bytes.length == Files.size(file)) {
            Files.delete(file);
        }
        return new Chunk(bytes);
    }

    public void receive(OfferedFile offered, Receiver receiver) throws IOException {
        Path file = newFile(ids.incrementAndGet());
        try {
            try (OutputStream out = Files.newOutputStream(file)) {
                out.write(offered.head());
                for (long offset = offered.head().length; offset < offered.size(); offset += CHUNK_BYTES) {
                    out.write(link.call(new ReadChunk(offered.id(), offset), Chunk.class)
                            .bytes());
                }
            }
            receiver.read(file);
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private Path newFile(long id) throws IOException {
        // The folder is private, because the files hold the user's code and copied secrets.
        Folders.createPrivate(folder);
        return fileOf(id);
    }

    private Path fileOf(long id) {
        return folder.resolve(Long.toString(id));
    }

    @Override
    public void close() {
        try {
            Folders.delete(folder);
        } catch (UncheckedIOException stillWritten) {
            // A transfer that is about to fail has just added a file. The parent folder is emptied at the next start.
        }
    }
}
