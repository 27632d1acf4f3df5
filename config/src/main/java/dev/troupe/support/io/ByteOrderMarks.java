package dev.troupe.support.io;

import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_32BE;
import static org.apache.commons.io.ByteOrderMark.UTF_32LE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.input.BOMInputStream;

/** Tells the encoding of a text from its byte order mark. Nothing is guessed from the content. */
public final class ByteOrderMarks {
    private ByteOrderMarks() {}

    /** Returns the encoding that the mark at the start of these bytes names, or UTF-8 if there is no mark. */
    public static Charset charsetOf(byte[] bytes) {
        try (BOMInputStream in = BOMInputStream.builder()
                .setByteArray(bytes)
                .setByteOrderMarks(UTF_16LE, UTF_16BE, UTF_32LE, UTF_32BE)
                .get()) {
            return in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : StandardCharsets.UTF_8;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
