package dev.troupe.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A git command that answers many requests, which saves starting a process for each. It starts at the first request
 * and ends a few seconds later, because git keeps the time, the settings and the packs that it first saw. Thread-safe.
 */
public final class BatchProcess implements AutoCloseable {
    private static final long LIFETIME_SECONDS = 5;

    private final Git git;
    private final String[] arguments;
    private @Nullable Process process;

    public BatchProcess(Git git, String... arguments) {
        this.git = git.withVariable("GIT_FLUSH", "1");
        this.arguments = arguments.clone();
    }

    /**
     * @param request a character for each byte
     * @param reader must read the whole answer
     * @throws IOException if git has ended. It gives no reason, so ask a git of its own for one.
     */
    public synchronized <T> T ask(String request, Git.Reader<T> reader) throws IOException {
        Process running = process == null ? start() : process;
        boolean answered = false;
        try {
            running.getOutputStream().write(request.getBytes(ISO_8859_1));
            running.getOutputStream().flush();
            T answer = reader.read(running.getInputStream());
            answered = true;
            return answer;
        } finally {
            if (!answered) {
                close();
            }
        }
    }

    /** Reads up to a terminator, and returns a character for each byte before it. */
    public static String readUntil(InputStream in, char terminator) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int next = in.read(); next != terminator; next = in.read()) {
            if (next < 0) {
                throw new EOFException("the process ended before it had answered");
            }
            text.append((char) next);
        }
        return text.toString();
    }

    /** Ends a process that stops at the end of its input, and waits for it. */
    public static void end(Process process) {
        try {
            process.getOutputStream().close();
            process.getInputStream().close();
            if (!process.waitFor(LIFETIME_SECONDS, TimeUnit.SECONDS)) {
                process.destroy();
            }
        } catch (IOException e) {
            process.destroy();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Process start() throws IOException {
        Process started = git.spawn(arguments);
        process = started;
        CompletableFuture.delayedExecutor(LIFETIME_SECONDS, TimeUnit.SECONDS).execute(() -> expire(started));
        return started;
    }

    private synchronized void expire(Process started) {
        if (started.equals(process)) {
            close();
        }
    }

    /** Ends the process. A later request starts another. */
    @Override
    public synchronized void close() {
        if (process != null) {
            end(process);
            process = null;
        }
    }
}
