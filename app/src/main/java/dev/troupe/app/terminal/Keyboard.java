package dev.troupe.app.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.support.io.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Lines that a person types, or that come down a pipe. */
public interface Keyboard extends AutoCloseable {
    /** Returns the next line, or null at the end of the input. */
    @Nullable
    String readLine(String prompt) throws InterruptedException;

    @Override
    default void close() throws IOException {}

    /** Reads on a thread of its own, so that a wait can be interrupted when a question is withdrawn. */
    static Keyboard plain(ProcessContext process) {
        BufferedReader lines = new BufferedReader(new InputStreamReader(process.in(), UTF_8));
        ExecutorService reader = Executors.newSingleThreadExecutor(Threads.named("troupe-keyboard"));
        return new Keyboard() {
            private @Nullable Future<@Nullable String> pending;

            @Override
            public synchronized @Nullable String readLine(String prompt) throws InterruptedException {
                if (process.attended()) {
                    process.err().print(prompt);
                }
                // A line that was typed for a withdrawn question is no answer to this one.
                if (pending == null || pending.isDone()) {
                    pending = reader.submit(lines::readLine);
                }
                try {
                    return pending.get();
                } catch (ExecutionException e) {
                    return null;
                }
            }

            @Override
            public void close() {
                reader.shutdownNow();
            }
        };
    }
}
