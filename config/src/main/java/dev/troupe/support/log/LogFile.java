package dev.troupe.support.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.UnaryOperator;

/**
 * A log on disk. It is opened for each record, so a kill loses nothing. When it is full it replaces the file with
 * {@code .1} after its name, and starts again.
 */
public record LogFile(Path path, LogLevel level, UnaryOperator<String> redactor) {
    static final int MAX_BYTES = 4 << 20;
    static final int MAX_RECORD_CHARACTERS = 32_000;

    /** Returns false if the file cannot be written. A log never stops the work that it describes. */
    boolean append(String record) {
        // Redaction comes first, since a secret that was cut or escaped would not be recognised.
        byte[] bytes =
                printable(clipped(redactor.apply(record).stripTrailing())).getBytes(UTF_8);
        try {
            if (path.toFile().length() + bytes.length > MAX_BYTES) {
                Files.move(path, path.resolveSibling(path.getFileName() + ".1"), StandardCopyOption.REPLACE_EXISTING);
            }
            // Unlike a channel, this stream also works on a thread that has been interrupted.
            try (OutputStream out = new FileOutputStream(path.toFile(), true)) {
                out.write(bytes);
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Keeps both ends, because a stack trace names its root cause last. */
    private static String clipped(String text) {
        int half = MAX_RECORD_CHARACTERS / 2;
        return text.length() <= MAX_RECORD_CHARACTERS
                ? text
                : text.substring(0, half) + "\n[clipped]\n" + text.substring(text.length() - half);
    }

    /** Indents further lines and replaces control characters, so no text can pass for a record or steer a terminal. */
    private static String printable(String text) {
        StringBuilder safe = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == '\n') {
                safe.append("\n    ");
            } else {
                safe.append(next != '\t' && Character.isISOControl(next) ? '?' : next);
            }
        }
        return safe.append('\n').toString();
    }
}
