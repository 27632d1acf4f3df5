package dev.troupe.workspace.worktree;

import dev.troupe.support.io.Resources;
import dev.troupe.workspace.git.BatchProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

/**
 * Asks Linux what has happened in a folder and all below it, through {@code watcher.pl}.
 *
 * <p>The JDK's WatchService will not do. It misses a write through a memory map, and it cannot say when it has delivered
 * all events. Here the kernel's queue is read to its end, so an answer holds all that a finished command has done.
 */
final class FolderWatcher implements AutoCloseable {
    /** The user's other programs share the kernel's limits, which by default allow 128 watchers. */
    private static final int MAX_WATCHERS = 16;

    private static final Semaphore WATCHERS = new Semaphore(MAX_WATCHERS);
    private static final Path MAX_WATCHES = Path.of("/proc/sys/fs/inotify/max_user_watches");
    /** The numbers of inotify_init1 and inotify_add_watch. */
    private static final Map<String, List<String>> SYSTEM_CALLS =
            Map.of("Linux amd64", List.of("294", "254"), "Linux aarch64", List.of("26", "27"));

    /** @param rawPath relative to the folder, with a character for each byte */
    record Event(int mask, String rawPath) {
        /** MODIFY, ATTRIB, CLOSE_WRITE, MOVED_FROM, MOVED_TO, CREATE and DELETE. */
        private static final int FILE_EVENTS = 0x3ce;

        private static final int MOVED_FROM = 0x40;
        private static final int MOVED_TO = 0x80;
        private static final int CREATE = 0x100;
        private static final int DELETE = 0x200;

        /** False for a change to a folder, and for the report that events were lost. */
        boolean isAboutFile() {
            return (mask & ~FILE_EVENTS) == 0;
        }

        boolean creates() {
            return (mask & CREATE) != 0;
        }

        boolean movesAway() {
            return (mask & MOVED_FROM) != 0;
        }

        /** Whether the file that had this name, if any, has been deleted or replaced. */
        boolean unlinks() {
            return (mask & (MOVED_TO | DELETE)) != 0;
        }
    }

    private final Process process;

    /** The watch is complete when {@link #poll} first returns. */
    FolderWatcher(Path folder) throws IOException {
        List<String> calls = SYSTEM_CALLS.get(System.getProperty("os.name") + " " + System.getProperty("os.arch"));
        if (calls == null) {
            throw new IOException("this system has no inotify that Troupe knows");
        }
        long maxFolders = Long.parseLong(Files.readAllLines(MAX_WATCHES).get(0)) / MAX_WATCHERS;
        ProcessBuilder builder = new ProcessBuilder(
                        "/usr/bin/perl",
                        "-e",
                        Resources.text(FolderWatcher.class, "watcher.pl"),
                        calls.get(0),
                        calls.get(1),
                        Long.toString(maxFolders),
                        folder.toAbsolutePath().toString())
                .directory(new File("/"))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        if (!WATCHERS.tryAcquire()) {
            throw new IOException(MAX_WATCHERS + " folders are being watched already");
        }
        try {
            this.process = builder.start();
        } catch (IOException e) {
            WATCHERS.release();
            throw e;
        }
    }

    /**
     * Returns the events since the last call, in their order.
     *
     * @throws IOException if the folder is no longer watched
     */
    List<Event> poll() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        List<Event> events = new ArrayList<>();
        for (String event = next(); !event.isEmpty(); event = next()) {
            int space = event.indexOf(' ');
            events.add(new Event(Integer.parseInt(event, 0, space, 10), event.substring(space + 1)));
        }
        return events;
    }

    private String next() throws IOException {
        return BatchProcess.readUntil(process.getInputStream(), '\0');
    }

    @Override
    public void close() {
        BatchProcess.end(process);
        WATCHERS.release();
    }
}
