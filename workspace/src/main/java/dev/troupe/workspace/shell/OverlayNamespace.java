package dev.troupe.workspace.shell;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one worktree's overlays mounted from one command to the next, since mounting them costs more than a short command
 * does. Each command still gets a new sandbox, which bubblewrap builds from within this namespace.
 *
 * <p>A {@code cat} holds the namespace, and ends with its input, so also when the JVM dies. The owner must close this before
 * it changes an upper layer, and before a command mounts the same layers for itself.
 */
public final class OverlayNamespace implements AutoCloseable {
    /** An overlay remembers the files that it has looked up, so only a new one is sure to show what the host has changed. */
    private static final long MAX_AGE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Prepares the layers, and returns what to put before a program so that it starts with the overlays mounted. */
    interface Mounter {
        List<String> prepare() throws IOException;
    }

    private final long maxAgeNanos;
    private @Nullable Process holder;
    private List<?> mounted = List.of();
    private List<String> entrance = List.of();
    private long startedNanos;
    private boolean hasEntered;
    private boolean unavailable;

    public OverlayNamespace() {
        this(MAX_AGE_NANOS);
    }

    OverlayNamespace(long maxAgeNanos) {
        this.maxAgeNanos = maxAgeNanos;
    }

    /**
     * Returns what to put before a program so that it starts with the overlays mounted. Where a namespace cannot be kept,
     * that mounts them for this program alone.
     *
     * @param wanted describes the mounts, which are made anew unless it equals the last description
     */
    synchronized List<String> enter(List<?> wanted, Mounter mounter, Map<String, String> environment)
            throws IOException {
        if (holder != null
                && holder.isAlive()
                && wanted.equals(mounted)
                && System.nanoTime() - startedNanos < maxAgeNanos) {
            return entrance;
        }
        close();
        if (!unavailable && mount(mounter, environment)) {
            mounted = wanted;
            return entrance;
        }
        close();
        unavailable = true;
        return mounter.prepare();
    }

    private boolean mount(Mounter mounter, Map<String, String> environment) throws IOException {
        Optional<String> nsenter = Programs.find("nsenter", environment).map(String::valueOf);
        Optional<String> cat = Programs.find("cat", environment).map(String::valueOf);
        if (nsenter.isEmpty() || cat.isEmpty()) {
            return false;
        }
        // In a session of its own, Ctrl-C cannot end it just as a command enters.
        List<String> line = new ArrayList<>(Programs.newSession(environment));
        line.addAll(mounter.prepare());
        startedNanos = System.nanoTime();
        Process started = start(line, cat.get());
        holder = started;
        entrance = List.of(
                nsenter.get(), "--target", Long.toString(started.pid()), "--user", "--mount", "--preserve-credentials");
        if (!echoes(started)) {
            return false;
        }
        if (!hasEntered) {
            Process trial = start(entrance, cat.get());
            hasEntered = echoes(trial);
            end(trial);
        }
        return hasEntered;
    }

    private static Process start(List<String> wrapper, String program) throws IOException {
        List<String> line = new ArrayList<>(wrapper);
        line.add(program);
        ProcessBuilder builder =
                new ProcessBuilder(line).directory(new File("/")).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        return builder.start();
    }

    /** An answer from cat shows that all the programs before it have done their work. */
    private static boolean echoes(Process cat) {
        try {
            cat.getOutputStream().write('.');
            cat.getOutputStream().flush();
            return cat.getInputStream().read() == '.';
        } catch (IOException ended) {
            return false;
        }
    }

    private static void end(Process cat) {
        cat.destroyForcibly().onExit().join();
    }

    /** Unmounts the overlays. A later command mounts them again. */
    @Override
    public synchronized void close() {
        if (holder != null) {
            end(holder);
            holder = null;
        }
    }
}
