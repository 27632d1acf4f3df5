package dev.troupe.workspace.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.support.text.Text;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a command printed, as valid UTF-8 with no key in it. Every cut falls between characters. */
final class CommandOutput {
    /** Replacement signs are longer than the bytes that they stand for, so the file has a cap of its own. */
    static final int MAX_SPILL_BYTES = 2 * OutputCapture.END_BYTES;

    /** A cut moves to the end of a line if that gives up at most one part in this many. */
    private static final int LINE_SEARCH_PARTS = 4;

    private static final String GAP = "[… the middle of the output was not kept …]\n";

    private final byte[] text;
    private final long printedBytes;
    private final boolean whole;

    CommandOutput(byte[] text, long printedBytes, boolean whole) {
        this.whole = whole && text.length <= MAX_SPILL_BYTES;
        this.text = text.length <= MAX_SPILL_BYTES ? text : join(text, GAP, text, MAX_SPILL_BYTES);
        this.printedBytes = printedBytes;
    }

    static CommandOutput withGap(String start, String end, long printedBytes) {
        return new CommandOutput(
                join(start.getBytes(UTF_8), GAP, end.getBytes(UTF_8), MAX_SPILL_BYTES), printedBytes, false);
    }

    /** The head and the tail alone. */
    String ends(int maxBytes) {
        return new String(text.length <= maxBytes ? text : join(text, "", text, maxBytes), UTF_8);
    }

    /** The output and then the hint, in at most {@code keepBytes}. If that takes a cut, it writes the spill file. */
    String fit(ShellCommand command, String hint) {
        boolean endsLine = text.length == 0 || text[text.length - 1] == '\n';
        String ending = hint.isEmpty() || endsLine ? hint : "\n" + hint;
        int room = command.keepBytes() - ending.getBytes(UTF_8).length;
        if (room < command.keepBytes() / 2) {
            return ending.isEmpty() ? "" : fit(command, "");
        }
        byte[] shown = text.length <= room ? text : join(text, spill(command), text, room);
        return new String(shown, UTF_8) + ending;
    }

    /** Returns the notice of the cut. */
    private String spill(ShellCommand command) {
        String cut = "[… cut here: the command printed " + Text.count(printedBytes, "byte") + ". ";
        try {
            Path file = command.spill().toAbsolutePath();
            Files.createDirectories(file.resolveSibling(".").normalize());
            try (OutputStream out = new FileOutputStream(file.toFile())) {
                out.write(text);
            }
        } catch (IOException e) {
            return cut + "The rest could not be saved. Run it again with less output. …]\n";
        }
        return cut + (whole ? "All of it is in " : "More of its start and end is in ") + command.spillName()
                + ", which the read and grep tools can open. …]\n";
    }

    /** The start of {@code first}, a notice on a line of its own, and the end of {@code last}. */
    private static byte[] join(byte[] first, String notice, byte[] last, int maxBytes) {
        byte[] middle = notice.getBytes(UTF_8);
        int room = maxBytes - middle.length - 1;
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        if (room < 0) {
            joined.write(middle, 0, headEnd(middle, Math.max(0, maxBytes)));
            return joined.toByteArray();
        }
        int head = headEnd(first, room / 2);
        int tail = tailStart(last, room - head);
        joined.write(first, 0, head);
        if (head > 0 && first[head - 1] != '\n') {
            joined.write('\n');
        }
        joined.writeBytes(middle);
        joined.write(last, tail, last.length - tail);
        return joined.toByteArray();
    }

    private static int headEnd(byte[] bytes, int maxBytes) {
        int end = Math.min(maxBytes, bytes.length);
        for (int at = end; at > end - end / LINE_SEARCH_PARTS; at--) {
            if (bytes[at - 1] == '\n') {
                return at;
            }
        }
        while (insideCharacter(bytes, end)) {
            end--;
        }
        return end;
    }

    private static int tailStart(byte[] bytes, int maxBytes) {
        int start = Math.max(0, bytes.length - maxBytes);
        for (int at = Math.max(1, start); at < start + (bytes.length - start) / LINE_SEARCH_PARTS; at++) {
            if (bytes[at - 1] == '\n') {
                return at;
            }
        }
        while (insideCharacter(bytes, start)) {
            start++;
        }
        return start;
    }

    private static boolean insideCharacter(byte[] bytes, int at) {
        return at < bytes.length && (bytes[at] & 0xc0) == 0x80;
    }
}
