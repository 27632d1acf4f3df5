package dev.troupe.support.log;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.LoggerFactory;

/** Logs the failures of work that nobody waits for. Other code passes its futures here, and never drops one. */
@SuppressWarnings("FutureReturnValueIgnored") // The futures that are dropped here only do the logging.
public final class Unawaited {
    private Unawaited() {}

    /**
     * Logs the future's failure, unless it was cancelled.
     *
     * @param what names the work, as in "Removing a message"
     */
    public static void logFailure(String what, CompletionStage<?> future) {
        future.whenComplete((value, failure) -> {
            Throwable cause =
                    failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
            if (cause != null && !(cause instanceof CancellationException)) {
                log(what, cause);
            }
        });
    }

    /**
     * Runs a task with a pause before each round, until the executor is shut down. A failure does not end the rounds,
     * and the same failure is logged only once in a row.
     */
    public static void repeat(String what, ScheduledExecutorService executor, long pauseMillis, Runnable task) {
        AtomicReference<String> lastFailure = new AtomicReference<>("");
        Runnable round = () -> {
            try {
                task.run();
                lastFailure.set("");
            } catch (RuntimeException | Error e) {
                if (!e.toString().equals(lastFailure.getAndSet(e.toString()))) {
                    log(what, e);
                }
            }
        };
        executor.scheduleWithFixedDelay(round, pauseMillis, pauseMillis, TimeUnit.MILLISECONDS);
    }

    /** Logs a failure that has no caller to go to. */
    public static void log(String what, Throwable failure) {
        LoggerFactory.getLogger(Unawaited.class).error("{} failed.", what, failure);
    }
}
