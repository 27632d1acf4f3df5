package dev.troupe.support.io;

import dev.troupe.support.log.Unawaited;
import java.util.concurrent.ThreadFactory;

/** Creates daemon threads, so that none of them keeps the process alive. A failure that ends one is logged. */
public final class Threads {
    private Threads() {}

    public static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler((dead, failure) -> Unawaited.log("The thread " + name, failure));
            return thread;
        };
    }

    public static void start(String name, Runnable task) {
        named(name).newThread(task).start();
    }
}
