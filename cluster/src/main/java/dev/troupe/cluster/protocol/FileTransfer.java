package dev.troupe.cluster.protocol;

import dev.troupe.cluster.protocol.Message.Parcel;
import dev.troupe.cluster.protocol.Message.Piece;
import dev.troupe.cluster.protocol.Message.ReadPiece;
import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** Files that cross a link. The receiver asks for one piece at a time, so memory is bounded and other messages get by. */
public final class FileTransfer implements AutoCloseable {
    static final int PIECE_BYTES = 1 << 20;

    /** Fills a file. */
    public interface Packer {
        void pack(Path file) throws IOException;
    }

    /** Uses a file, which is deleted afterwards if it is still there. */
    public interface Unpacker {
        void unpack(Path file) throws IOException;
    }

    private final Link link;
    private final Path folder;
    private final AtomicLong ids = new AtomicLong();

    /** @param folder for files on their way, and for nothing else */
    public FileTransfer(Link link, Path folder) {
        this.link = link;
        this.folder = folder;
    }

    public Parcel offer(Packer packer) throws IOException {
        long id = ids.incrementAndGet();
        packer.pack(newFile(id));
        return new Parcel(id, Files.size(fileOf(id)), read(new ReadPiece(id, 0)).bytes());
    }

    /** The last piece frees the file. */
    public Piece read(ReadPiece request) throws IOException {
        Path file = fileOf(request.parcel());
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(request.offset());
            bytes = in.readNBytes(PIECE_BYTES);
        }
        if (request.offset() + bytes.length == Files.size(file)) {
            Files.delete(file);
        }
        return new Piece(bytes);
    }

    public void receive(Parcel parcel, Unpacker unpacker) throws IOException {
        Path file = newFile(ids.incrementAndGet());
        try {
            try (OutputStream out = Files.newOutputStream(file)) {
                out.write(parcel.head());
                for (long offset = parcel.head().length; offset < parcel.size(); offset += PIECE_BYTES) {
                    out.write(link.call(new ReadPiece(parcel.id(), offset), Piece.class)
                            .bytes());
                }
            }
            unpacker.unpack(file);
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private Path newFile(long id) throws IOException {
        // They hold the user's code and copied secrets.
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
            // A transfer that is just failing has added a file. The folder above is emptied at the next start.
        }
    }
}
