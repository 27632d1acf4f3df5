package dev.troupe.workspace.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.support.io.Resources;
import dev.troupe.support.io.Threads;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * One running command, under {@code supervisor.bash}, which describes the protocol.
 *
 * <p>That script outlives the command for three reasons. It kills the command if the JVM dies. It is the parent that
 * bubblewrap's {@code --die-with-parent} watches, where a Java thread would be a fickle one. And the JDK copies all
 * that a dead child's pipe yields into memory, without bound.
 */
final class ProcessSupervisor implements AutoCloseable {
    /** How long to wait for the end of the output. It runs out only if a process escaped the kill. */
    private static final long GRACE_MILLIS = 2_000;

    private static final int KILLED = 128 + 9;
    private static final int READ_BYTES = 64 * 1024;
    private static final String SCRIPT = Resources.text(ProcessSupervisor.class, "supervisor.bash");
    private static final Executor READERS = Executors.newCachedThreadPool(Threads.named("troupe-command-reader"));

    private final Process process;
    private final ProcessReaper strays;
    private final CompletableFuture<Void> output;
    private final CompletableFuture<Integer> exit;

    ProcessSupervisor(List<String> newSession, ProcessSpec launch, OutputCapture capture) throws IOException {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String id = Long.toHexString(random.nextLong()) + Long.toHexString(random.nextLong());
        List<String> line = new ArrayList<>(newSession);
        // With -p, bash reads no start-up file and imports no function.
        line.addAll(List.of(launch.bash().toString(), "--norc", "-p", "-c", SCRIPT, "troupe-supervisor", id));
        line.addAll(launch.commandLine());
        // Not in the worktree: through an empty entry in LD_LIBRARY_PATH, a model's file would run outside the sandbox.
        ProcessBuilder builder = new ProcessBuilder(line).directory(new File("/"));
        Programs.setEnvironment(builder, launch.environment());
        this.process = builder.start();
        this.strays = new ProcessReaper(process.toHandle(), "TROUPE_COMMAND_ID=" + id);
        this.output = CompletableFuture.runAsync(() -> copyOutput(capture), READERS);
        this.exit = CompletableFuture.supplyAsync(this::readExit, READERS);
    }

    /** The exit code, or nothing if the time ran out. */
    OptionalInt awaitExit(long timeoutMillis) throws InterruptedException {
        try {
            return OptionalInt.of(exit.get(timeoutMillis, TimeUnit.MILLISECONDS));
        } catch (TimeoutException e) {
            return OptionalInt.empty();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Kills what is left of the command and waits for its death. An interrupt does not cut this short. */
    @Override
    public void close() {
        if (!exit.isDone()) {
            strays.noteDescendants();
        }
        sendLine();
        strays.killAll();
        output.completeOnTimeout(null, GRACE_MILLIS, TimeUnit.MILLISECONDS).join();
        Programs.closeQuietly(process.getInputStream());
        sendLine();
        Programs.closeQuietly(process.getOutputStream());
        try {
            if (!process.waitFor(GRACE_MILLIS, TimeUnit.MILLISECONDS)) {
                process.destroyForcibly();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void copyOutput(OutputCapture capture) {
        byte[] buffer = new byte[READ_BYTES];
        InputStream in = process.getInputStream();
        try {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                capture.add(buffer, count);
            }
        } catch (IOException closed) {
            // Only a process that escaped the kill can still be writing.
        }
    }

    private int readExit() {
        try (BufferedReader lines = process.errorReader(UTF_8)) {
            // Other lines are warnings at start-up, about the locale say, which the command's own bash repeats.
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith("exit ")) {
                    return Integer.parseInt(line.substring("exit ".length()));
                }
            }
            return KILLED;
        } catch (IOException closed) {
            return KILLED;
        }
    }

    private void sendLine() {
        try {
            process.getOutputStream().write('\n');
            process.getOutputStream().flush();
        } catch (IOException gone) {
            // The command has killed the script, and Strays does its work.
        }
    }
}
