package dev.troupe.state.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;

/**
 * One page of a command log. Reading it costs the same however long the log is.
 *
 * @param number counts from 1, and is 0 if the log is empty
 */
public record LogPage(String text, int number, int count) {
    /** A segment's last page takes the remainder too, so that the end of a growing log is never nearly empty. */
    static final int PAGE_BYTES = 32 * 1024;

    /** A page ends at a line's end if there is one within this many bytes. */
    private static final int MAX_LINE_BYTES = 4096;

    /** @param afterGap whether the segment before it was dropped */
    record Segment(Path file, long bytes, boolean afterGap) {
        int pages() {
            return bytes == 0 ? 0 : (int) Math.max(1, bytes / PAGE_BYTES);
        }
    }

    /** @param wanted a number past the end gives the last page */
    static LogPage read(List<Segment> segments, int wanted) throws IOException {
        int count = segments.stream().mapToInt(Segment::pages).sum();
        int number = Math.min(wanted, count);
        int index = number - 1;
        for (Segment segment : segments) {
            if (index >= 0 && index < segment.pages()) {
                return new LogPage(text(segment, index), number, count);
            }
            index -= segment.pages();
        }
        return new LogPage("", 0, 0);
    }

    private static String text(Segment segment, int index) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(segment.file().toFile(), "r")) {
            long from = index == 0 ? 0 : start(file, index);
            long to = index == segment.pages() - 1 ? segment.bytes() : start(file, index + 1);
            return (index == 0 && segment.afterGap() ? CommandLogs.GAP : "")
                    + new String(bytes(file, from, (int) (to - from)), UTF_8);
        } catch (FileNotFoundException dropped) {
            return CommandLogs.GAP;
        }
    }

    /** Returns where a page starts: at a line, or inside a very long line at a character. */
    private static long start(RandomAccessFile file, int index) throws IOException {
        long place = (long) index * PAGE_BYTES;
        byte[] ahead = bytes(file, place, MAX_LINE_BYTES);
        for (int i = 0; i < ahead.length; i++) {
            if (ahead[i] == '\n') {
                return place + i + 1;
            }
        }
        int inCharacter = 0;
        while (inCharacter < 3 && (ahead[inCharacter] & 0xC0) == 0x80) {
            inCharacter++;
        }
        return place + inCharacter;
    }

    static byte[] bytes(RandomAccessFile file, long from, int count) throws IOException {
        byte[] bytes = new byte[count];
        file.seek(from);
        file.readFully(bytes);
        return bytes;
    }
}
