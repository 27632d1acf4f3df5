package dev.troupe.agent.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.support.io.Resources;
import dev.troupe.support.io.Threads;
import dev.troupe.workspace.shell.Programs;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * A server's process, in a session of its own. {@code watchdog.bash} runs beside it, and ends it even if the JVM is
 * killed.
 */
final class ServerProcess {
    /** The server starts only once the watchdog knows of it. */
    private static final String GATE = "read -r _ && exec -- \"$@\"";

    private static final int TAIL_CHARACTERS = 600;
    private static final long LAST_OUTPUT_MILLIS = 500;
    private static final long END_MILLIS = 5_000;

    private final Process watchdog;
    private final Process server;
    private final JsonRpcStream wire;
    /** Messages are written on this thread, so that a server which stops reading blocks no agent. */
    private final ExecutorService writer = Executors.newSingleThreadExecutor(Threads.named("troupe-mcp-writer"));

    private final CompletableFuture<Void> errorsRead = new CompletableFuture<>();
    private volatile String errors = "";

    ServerProcess(List<String> commandLine, Path folder, Map<String, String> environment) throws IOException {
        watchdog = bash(Resources.text(ServerProcess.class, "watchdog.bash"), List.of(), environment)
                .directory(folder.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            server = bash(GATE, commandLine, environment)
                    .directory(folder.toFile())
                    .start();
            watchdog.getOutputStream().write((server.pid() + "\n").getBytes(UTF_8));
            watchdog.getOutputStream().flush();
            server.getOutputStream().write('\n');
        } catch (IOException e) {
            Programs.closeQuietly(watchdog.getOutputStream());
            throw e;
        }
        wire = new JsonRpcStream(server.getInputStream(), server.getOutputStream());
        Threads.start("troupe-mcp-errors", this::readErrors);
    }

    private static ProcessBuilder bash(String script, List<String> arguments, Map<String, String> environment)
            throws IOException {
        Path bash = Programs.find("bash", environment).orElseThrow(() -> new IOException("there is no bash"));
        List<String> line = new ArrayList<>(Programs.newSession(environment));
        line.addAll(List.of(bash.toString(), "--norc", "-p", "-c", script, "troupe-mcp"));
        line.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(line);
        Programs.setEnvironment(builder, environment);
        return builder;
    }

    JsonRpcStream wire() {
        return wire;
    }

    /** Never blocks. If a message cannot be sent, its sender finds out by getting no answer. */
    void send(Object message) {
        later(() -> {
            try {
                wire.write(message);
            } catch (IOException gone) {
                // The server has exited, which the reader of its output reports.
            }
        });
    }

    private void later(Runnable work) {
        try {
            writer.execute(work);
        } catch (RejectedExecutionException ended) {
            // Its input is closed already.
        }
    }

    boolean isAlive() {
        return server.isAlive();
    }

    /** Completes a little after the exit, so that an answer which came just before it is read first. */
    CompletableFuture<Void> exited() {
        return server.onExit()
                .thenRunAsync(() -> {}, CompletableFuture.delayedExecutor(LAST_OUTPUT_MILLIS, TimeUnit.MILLISECONDS));
    }

    /** Says how the server stopped. Call this once its output has ended. */
    String obituary() {
        server.onExit()
                .thenCompose(exited -> errorsRead)
                .completeOnTimeout(null, LAST_OUTPUT_MILLIS, TimeUnit.MILLISECONDS)
                .join();
        return server.isAlive() ? "closed its output" : "exited with " + server.exitValue();
    }

    /** The end of its standard error, on one line. */
    String lastWords() {
        return errors.replaceAll("\\e\\[[0-9;?]*[A-Za-z]", "")
                .replaceAll("[\\s\\p{Cc}\\p{Cf}]+", " ")
                .replace("troupe-mcp: line 1: ", "")
                .strip();
    }

    private void readErrors() {
        char[] buffer = new char[8192];
        try (Reader in = server.errorReader(UTF_8)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                String all = errors + new String(buffer, 0, count);
                // A word that was cut is dropped, since it could be part of a secret that redaction would not
                // recognise.
                errors = all.length() <= TAIL_CHARACTERS
                        ? all
                        : all.substring(all.length() - TAIL_CHARACTERS).replaceFirst("^\\S*", "");
            }
        } catch (IOException closed) {
            // What was read is kept.
        }
        errorsRead.complete(null);
    }

    /** Closes its input, then has the watchdog send TERM and KILL as needed. Completes when it is dead. */
    CompletableFuture<Void> end() {
        List<ProcessHandle> descendants = server.descendants().toList();
        later(() -> Programs.closeQuietly(server.getOutputStream()));
        writer.shutdown();
        Programs.closeQuietly(watchdog.getOutputStream());
        return watchdog.onExit()
                .completeOnTimeout(watchdog, END_MILLIS, TimeUnit.MILLISECONDS)
                .thenCompose(done -> {
                    // Descendants are ended one by one, since they may have left the server's process group.
                    descendants.forEach(ProcessHandle::destroyForcibly);
                    server.toHandle().destroyForcibly();
                    return server.onExit().completeOnTimeout(server, END_MILLIS, TimeUnit.MILLISECONDS);
                })
                .thenRun(() -> {});
    }
}
