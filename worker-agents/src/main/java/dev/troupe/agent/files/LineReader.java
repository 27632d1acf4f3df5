package dev.troupe.agent.files;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Walks the lines of a stream of any size in bounded memory. LF, CRLF and CR each end a line.
 *
 * <p>A line longer than {@link #PIECE_BYTES} comes in pieces that overlap, so that a short match is whole in one.
 */
final class LineReader {
    static final int PIECE_BYTES = 256 << 10;
    static final int OVERLAP_BYTES = 4096;
    private static final int BUFFER_BYTES = 4 * PIECE_BYTES;

    private final InputStream in;
    private final byte[] buffer;
    private final TextEncoding encoding;
    private final int unit;
    private int filled;
    private boolean drained;
    private int start;
    private int end;
    private int next;
    private long number;
    private boolean startsLine;
    private boolean endsLine = true;

    private LineReader(InputStream in, byte[] sample, TextEncoding encoding) {
        this.in = in;
        this.buffer = sample;
        this.encoding = encoding;
        this.unit = encoding.unitBytes();
        this.filled = sample.length;
        this.drained = sample.length < BUFFER_BYTES;
        this.next = encoding.bomBytes();
    }

    /** Null if the stream is binary, unless it is to be taken as text whatever it holds. */
    static @Nullable LineReader open(InputStream in, boolean alwaysText) throws IOException {
        byte[] sample = in.readNBytes(BUFFER_BYTES);
        TextEncoding encoding = TextEncoding.of(sample);
        return !alwaysText && encoding.isBinary(sample) ? null : new LineReader(in, sample, encoding);
    }

    /** Moves to the next line or piece. False at the end of the stream. */
    boolean advance() throws IOException {
        refill();
        if (next + unit > filled) {
            return false;
        }
        startsLine = endsLine;
        number += startsLine ? 1 : 0;
        start = next;
        end = start;
        int limit = Math.min(filled - unit, start + PIECE_BYTES - unit);
        while (end <= limit && !isLineEnd(end)) {
            end += unit;
        }
        endsLine = end + unit > filled || isLineEnd(end);
        if (endsLine) {
            boolean pair = end + 2 * unit <= filled && unitAt(end) == '\r' && unitAt(end + unit) == '\n';
            next = Math.min(filled, end + (pair ? 2 * unit : unit));
        } else {
            next = end - OVERLAP_BYTES;
        }
        return true;
    }

    String text() {
        return TextFile.shown(encoding.decode(buffer, start, end));
    }

    /** The number of the current line, from 1. After the last line it is the number of lines. */
    long number() {
        return number;
    }

    boolean startsLine() {
        return startsLine;
    }

    boolean endsLine() {
        return endsLine;
    }

    /** Afterwards the buffer holds the rest of the stream, or a whole piece and the line end that may follow it. */
    private void refill() throws IOException {
        if (!drained && filled - next < 2 * PIECE_BYTES) {
            System.arraycopy(buffer, next, buffer, 0, filled - next);
            filled -= next;
            next = 0;
            filled += in.readNBytes(buffer, filled, buffer.length - filled);
            drained = filled < buffer.length;
        }
    }

    private boolean isLineEnd(int at) {
        int character = unitAt(at);
        return character == '\n' || character == '\r';
    }

    private int unitAt(int at) {
        return unit == 1 ? buffer[at] : encoding.asciiAt(buffer, at);
    }
}
