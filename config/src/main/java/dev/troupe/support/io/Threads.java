package dev.troupe.support.io;

import java.util.concurrent.ThreadFactory;

/** Creates daemon threads, so that none of them keeps the process alive. */
public final class Threads {
    private Threads() {}

    public static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    public static void start(String name, Runnable task) {
        named(name).newThread(task).start();
    }
}
