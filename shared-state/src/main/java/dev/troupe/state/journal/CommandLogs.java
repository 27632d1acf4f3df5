package dev.troupe.state.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.support.io.Folders;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * The output of a run's commands, with one log for each agent and one for setup and verify. One process appends, and any
 * number read meanwhile.
 *
 * <p>A log is a folder of numbered segments. The first and the last two are kept, so a log that grows without end loses
 * its middle. Thread-safe.
 */
public final class CommandLogs {
    /** The name of the log of setup and verify. No agent can have it. */
    public static final String RUN = "@run";

    static final String GAP = "\n[… the middle of this log was not kept …]\n";

    private static final long SEGMENT_BYTES = 32L << 20;

    /** Once a run has logged this much, its further segments are this many times smaller. */
    private static final int FULL_SEGMENTS_PER_RUN = 64;

    private static final int SHRINK_FACTOR = 512;
    private static final int READ_BYTES = 64 * 1024;

    /** The line with which the output of each command ends. */
    private static final Pattern ENDING =
            Pattern.compile("\\[(stopped|(exit -?\\d+|ran out of time) after [^]\\n]+)]\\n\\z");

    private static final int MAX_ENDING_BYTES = 80;

    /** How far a reader has come. */
    public record Position(int segment, long offset) {
        public static final Position START = new Position(0, 0);
    }

    private static final class End {
        private int segment = -1;
        private long bytes;
    }

    private final Path folder;
    private final long segmentBytes;
    private final Map<String, End> ends = new ConcurrentHashMap<>();
    private final AtomicLong stored = new AtomicLong(-1);
    private volatile boolean warned;

    public CommandLogs(Path folder) {
        this(folder, SEGMENT_BYTES);
    }

    CommandLogs(Path folder, long segmentBytes) {
        this.folder = folder;
        this.segmentBytes = segmentBytes;
    }

    /** Adds text that is already redacted. A log that cannot be written never fails a command. */
    public void append(String name, String text) {
        End end = ends.computeIfAbsent(name, unused -> new End());
        synchronized (end) {
            try {
                write(name, end, text.getBytes(UTF_8));
            } catch (IOException | UncheckedIOException e) {
                if (!warned) {
                    warned = true;
                    LoggerFactory.getLogger(CommandLogs.class).warn("The output of {} could not be logged.", name, e);
                }
            }
        }
    }

    private void write(String name, End end, byte[] bytes) throws IOException {
        if (stored.get() < 0) {
            stored.compareAndSet(-1, Folders.bytes(folder));
        }
        if (end.segment < 0) {
            Files.createDirectories(folderOf(name));
            List<Integer> segments = segments(name);
            end.segment = segments.isEmpty() ? 0 : segments.get(segments.size() - 1);
            end.bytes = fileOf(name, end.segment).toFile().length();
        }
        boolean crowded = stored.get() > FULL_SEGMENTS_PER_RUN * segmentBytes;
        if (end.bytes >= (crowded ? segmentBytes / SHRINK_FACTOR : segmentBytes)) {
            end.segment++;
            end.bytes = 0;
            if (end.segment > 2) {
                Path dropped = fileOf(name, end.segment - 2);
                stored.addAndGet(-dropped.toFile().length());
                Files.deleteIfExists(dropped);
            }
        }
        // Unlike a channel, this stream is not closed by an interrupt.
        try (OutputStream out = new FileOutputStream(fileOf(name, end.segment).toFile(), true)) {
            out.write(bytes);
        }
        end.bytes += bytes.length;
        stored.addAndGet(bytes.length);
    }

    public List<String> names() {
        return Folders.list(folder).stream()
                .map(log -> URLDecoder.decode(String.valueOf(log.getFileName()), UTF_8))
                .toList();
    }

    /** Gives the sink what a log holds after a position, in pieces of whole characters, and returns the new position. */
    public Position read(String name, Position from, Consumer<String> sink) throws IOException {
        Position at = from;
        for (int segment : segments(name)) {
            if (segment < at.segment()) {
                continue;
            }
            try (InputStream in = Files.newInputStream(fileOf(name, segment))) {
                boolean lostRest = segment > at.segment() && !Files.exists(fileOf(name, at.segment()));
                if (lostRest || segment > at.segment() + 1) {
                    sink.accept(GAP);
                }
                long offset = segment == at.segment() ? at.offset() : 0;
                in.skipNBytes(offset);
                at = new Position(segment, offset + copy(in, sink));
            } catch (NoSuchFileException dropped) {
                // The writer has just dropped it, and the next segment reports the gap.
            }
        }
        return at;
    }

    /** Returns the number of bytes that it has passed on, which leaves out a last character that is half written. */
    private static long copy(InputStream in, Consumer<String> sink) throws IOException {
        long copied = 0;
        ByteBuffer bytes = ByteBuffer.allocate(READ_BYTES);
        for (int count; (count = in.read(bytes.array(), bytes.position(), bytes.remaining())) > 0; ) {
            bytes.position(bytes.position() + count).flip();
            CharBuffer text = CharBuffer.allocate(bytes.remaining());
            UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).decode(bytes, text, false);
            copied += bytes.position();
            bytes.compact();
            if (text.position() > 0) {
                sink.accept(text.flip().toString());
            }
        }
        return copied;
    }

    /** @param number counts from 1. One past the end gives the last page. */
    public LogPage page(String name, int number) throws IOException {
        List<LogPage.Segment> kept = new ArrayList<>();
        int expected = 0;
        for (int segment : segments(name)) {
            Path file = fileOf(name, segment);
            kept.add(new LogPage.Segment(file, file.toFile().length(), segment > expected));
            expected = segment + 1;
        }
        return LogPage.read(kept, number);
    }

    /** Whether the log has begun a command and lacks the line that ends one. */
    public boolean endsInCommand(String name) {
        List<Integer> segments = segments(name);
        if (segments.isEmpty()) {
            return false;
        }
        Path last = fileOf(name, segments.get(segments.size() - 1));
        try (RandomAccessFile file = new RandomAccessFile(last.toFile(), "r")) {
            long length = file.length();
            int count = (int) Math.min(length, MAX_ENDING_BYTES);
            return !ENDING.matcher(new String(LogPage.bytes(file, length - count, count), UTF_8))
                    .find();
        } catch (IOException removed) {
            return false;
        }
    }

    private List<Integer> segments(String name) {
        return Folders.list(folderOf(name)).stream()
                .map(file -> String.valueOf(file.getFileName()))
                .filter(file -> file.matches("\\d{1,9}\\.txt"))
                .map(file -> Integer.valueOf(file.substring(0, file.indexOf('.'))))
                .sorted()
                .toList();
    }

    private Path fileOf(String name, int segment) {
        return folderOf(name).resolve(segment + ".txt");
    }

    private Path folderOf(String name) {
        return folder.resolve(URLEncoder.encode(name, UTF_8).replaceFirst("^\\.", "%2E"));
    }
}
