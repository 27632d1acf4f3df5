package dev.troupe.workspace.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.config.settings.Secrets;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The first and the last bytes of a stream of any length. They are decoded and redacted only at the end, so neither a
 * character nor a key is split by the way that they arrived, and no key is ever on disk.
 */
final class OutputCapture {
    /** Kept at each end. */
    static final int END_BYTES = 4 * 1024 * 1024;

    /** A cut may fall inside a character or an escape sequence; this much beside it is dropped. */
    private static final int CUT_MARGIN_CHARACTERS = 32;

    private final ByteArrayOutputStream head = new ByteArrayOutputStream();
    private final @Nullable LiveOutput live;
    private byte[] ring = new byte[0];
    private long pastHead;

    OutputCapture() {
        this(null);
    }

    /** @param live gets all the bytes as they arrive */
    OutputCapture(@Nullable LiveOutput live) {
        this.live = live;
    }

    void add(byte[] bytes) {
        add(bytes, bytes.length);
    }

    synchronized void add(byte[] bytes, int count) {
        if (live != null) {
            live.add(bytes, count);
        }
        int done = Math.min(count, END_BYTES - head.size());
        head.write(bytes, 0, done);
        while (done < count) {
            if (ring.length == 0) {
                ring = new byte[END_BYTES];
            }
            int at = (int) (pastHead % END_BYTES);
            int part = Math.min(count - done, END_BYTES - at);
            System.arraycopy(bytes, done, ring, at, part);
            done += part;
            pastHead += part;
        }
    }

    synchronized CommandOutput finish(Secrets secrets) {
        long total = head.size() + pastHead;
        if (pastHead <= END_BYTES) {
            head.write(ring, 0, (int) pastHead);
            return new CommandOutput(readable(head, secrets).getBytes(UTF_8), total, true);
        }
        int oldest = (int) (pastHead % END_BYTES);
        ByteArrayOutputStream tail = new ByteArrayOutputStream(END_BYTES);
        tail.write(ring, oldest, END_BYTES - oldest);
        tail.write(ring, 0, oldest);
        int margin = secrets.longestKey() + CUT_MARGIN_CHARACTERS;
        String start = readable(head, secrets);
        String end = readable(tail, secrets);
        return CommandOutput.withGap(
                start.substring(0, Math.max(0, start.length() - margin)),
                end.substring(Math.min(margin, end.length())),
                total);
    }

    /** Redaction comes last, since colour codes can stand inside a key. */
    private static String readable(ByteArrayOutputStream bytes, Secrets secrets) {
        return secrets.redact(TerminalCodeFilter.of(bytes.toString(UTF_8)));
    }
}
