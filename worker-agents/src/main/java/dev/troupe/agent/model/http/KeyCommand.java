package dev.troupe.agent.model.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.config.models.Endpoint;
import dev.troupe.support.io.Threads;
import dev.troupe.support.text.UserError;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A command of the user's that prints a key. All calls share one run of it, until a server refuses the key.
 *
 * <p>It runs with the user's whole environment and no sandbox. Its working folder is therefore the home folder, and never
 * the repository, whose files could otherwise decide what runs. No error quotes the command or its output, since either
 * may hold a secret.
 */
final class KeyCommand implements AutoCloseable {
    private static final int MAX_SECONDS = 60;
    private static final int MAX_KEY_BYTES = 64 << 10;

    private final String command;
    private final Map<String, String> environment;
    private final Consumer<String> onKey;
    private final Set<Process> running = ConcurrentHashMap.newKeySet();
    private @Nullable CompletableFuture<String> latest;

    /** @param onKey is given each key before any request uses it */
    KeyCommand(String command, Map<String, String> environment, Consumer<String> onKey) {
        this.command = command;
        this.environment = environment;
        this.onKey = onKey;
    }

    /** The future fails with a {@link UserError} if the command gives no key. */
    synchronized CompletableFuture<String> key() {
        if (latest == null || latest.isCompletedExceptionally()) {
            latest = CompletableFuture.supplyAsync(this::run, task -> Threads.start("troupe-key-command", task));
        }
        return latest;
    }

    /** Like {@link #key}, but it does not run a command again that has failed. */
    synchronized CompletableFuture<String> firstKey() {
        return latest == null ? key() : latest;
    }

    /** Runs the command again, unless another call that was refused the same key has already done so. */
    @SuppressWarnings("ReferenceEquality") // Each future stands for one run of the command.
    synchronized CompletableFuture<String> renew(CompletableFuture<String> refused) {
        if (latest == refused) {
            latest = null;
        }
        return key();
    }

    @Override
    public void close() {
        running.forEach(this::kill);
    }

    private String run() {
        ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", command)
                .redirectInput(new File("/dev/null"))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        File home = new File(environment.getOrDefault("HOME", "/"));
        builder.directory(home.isDirectory() ? home : new File("/"));
        builder.environment().clear();
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            running.add(process);
            try {
                String key = outputOf(process).strip();
                if (key.isEmpty() || !Endpoint.fitsHeader(key)) {
                    throw failure("must print the key alone, as one line of ASCII");
                }
                onKey.accept(key);
                return key;
            } finally {
                kill(process);
            }
        } catch (IOException | ExecutionException e) {
            throw failure("could not be run (" + e.getMessage() + ")");
        } catch (TimeoutException e) {
            throw failure("did not finish in " + MAX_SECONDS + " seconds");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("was interrupted");
        }
    }

    private static String outputOf(Process process) throws InterruptedException, ExecutionException, TimeoutException {
        FutureTask<String> output = new FutureTask<>(() -> {
            try (InputStream printed = process.getInputStream()) {
                byte[] bytes = printed.readNBytes(MAX_KEY_BYTES + 1);
                return bytes.length > MAX_KEY_BYTES ? "" : new String(bytes, UTF_8);
            }
        });
        Threads.start("troupe-key-output", output);
        if (!process.waitFor(MAX_SECONDS, TimeUnit.SECONDS)) {
            throw new TimeoutException();
        }
        if (process.exitValue() != 0) {
            throw failure("exited with " + process.exitValue());
        }
        return output.get(MAX_SECONDS, TimeUnit.SECONDS);
    }

    private void kill(Process process) {
        if (running.remove(process) && process.isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private static UserError failure(String problem) {
        return new UserError("has no key: its 'key-command' " + problem + ". Run it yourself to see its output.");
    }
}
