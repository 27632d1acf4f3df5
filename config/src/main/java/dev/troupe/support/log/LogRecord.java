package dev.troupe.support.log;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a log, before it is redacted.
 *
 * @param level the least that a log must be set to in order to hold it
 */
record LogRecord(LogLevel level, String text) {
    static LogRecord of(LogLevel level, String label, String source, String message, @Nullable Throwable failure) {
        StringWriter text = new StringWriter();
        text.write(Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + label + " ["
                + Thread.currentThread().getName() + "] " + source + ": " + message);
        if (failure != null) {
            text.write('\n');
            failure.printStackTrace(new PrintWriter(text));
        }
        return new LogRecord(level, text.toString());
    }
}
