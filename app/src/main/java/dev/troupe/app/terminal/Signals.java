package dev.troupe.app.terminal;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns SIGINT and SIGTERM into a clean stop. The JVM then exits with 130 or 143. */
public final class Signals implements AutoCloseable {
    private static final int SECONDS_TO_STOP = 8;
    private static final CountDownLatch FINISHED = new CountDownLatch(1);

    private final Thread hook;

    public Signals(Runnable stop) {
        hook = new Thread(
                () -> {
                    stop.run();
                    try {
                        // The main thread records the stop and says how to resume. If it cannot, the journal is safe
                        // all the same.
                        FINISHED.await(SECONDS_TO_STOP, TimeUnit.SECONDS);
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                },
                "troupe-signal");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Lets the process exit after a signal. Call it once the command has printed everything. */
    public static void finished() {
        FINISHED.countDown();
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException signalled) {
            // The hook is running, and waits for finished().
        }
    }
}
