package dev.troupe.support.log;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The log files that this process has open. A process drives one run or is one node, so there is normally one. If there
 * are several, each gets every record, without the secrets of any of them.
 *
 * <p>A run has no folder until its checks have passed. So the latest records wait in memory while no file is open, and
 * go to the next one that is opened.
 */
public final class Logs {
    static final int MAX_WAITING_RECORDS = 200;

    private static final List<LogFile> FILES = new CopyOnWriteArrayList<>();
    private static final List<UnaryOperator<String>> REDACTORS = new CopyOnWriteArrayList<>();
    private static final Deque<LogRecord> WAITING = new ArrayDeque<>();
    private static final ThreadLocal<@Nullable LogFile> LAST_OPENED = new ThreadLocal<>();

    /** Closing it undoes the call that returned it. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    private Logs() {}

    /** Sends records to a file until the result is closed. */
    public static synchronized Registration open(LogFile file) {
        Registration secrets = redactWith(file.redactor());
        FILES.add(file);
        LAST_OPENED.set(file);
        writeWaiting(file);
        return () -> {
            FILES.remove(file);
            secrets.close();
        };
    }

    /** Keeps more secrets out of every log until the result is closed. A node does so for each run that it serves. */
    public static Registration redactWith(UnaryOperator<String> redactor) {
        REDACTORS.add(redactor);
        return () -> REDACTORS.remove(redactor);
    }

    /** Returns and forgets the file that this thread opened last, even if it has been closed since. */
    public static Optional<LogFile> takeLastOpened() {
        Optional<LogFile> last = Optional.ofNullable(LAST_OPENED.get());
        LAST_OPENED.remove();
        return last;
    }

    /** Writes the failure that ends a command to a file, open or not. Returns its path, unless it cannot be written. */
    public static synchronized Optional<Path> writeCrash(LogFile file, String message, Throwable failure) {
        writeWaiting(file);
        LogRecord record = LogRecord.of(LogLevel.ERROR, "ERROR", "Main", message, failure);
        return file.append(redacted(record)) ? Optional.of(file.path()) : Optional.empty();
    }

    /** Unlike a logger's own check, this does not load SLF4J, so code on the path of every command can afford it. */
    public static boolean isEnabled(LogLevel level) {
        for (LogFile file : FILES) {
            if (file.level().includes(level)) {
                return true;
            }
        }
        return FILES.isEmpty() && LogLevel.INFO.includes(level);
    }

    static synchronized void write(LogRecord record) {
        String text = redacted(record);
        if (FILES.isEmpty()) {
            if (WAITING.size() == MAX_WAITING_RECORDS) {
                WAITING.removeFirst();
            }
            WAITING.addLast(new LogRecord(record.level(), text));
        }
        for (LogFile file : FILES) {
            if (file.level().includes(record.level())) {
                file.append(text);
            }
        }
    }

    private static void writeWaiting(LogFile file) {
        for (LogRecord record : WAITING) {
            if (file.level().includes(record.level())) {
                file.append(redacted(record));
            }
        }
        WAITING.clear();
    }

    private static String redacted(LogRecord record) {
        String text = record.text();
        for (UnaryOperator<String> redactor : REDACTORS) {
            text = redactor.apply(text);
        }
        return text;
    }
}
