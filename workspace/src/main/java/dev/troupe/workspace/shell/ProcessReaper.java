package dev.troupe.workspace.shell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Finds and kills the processes of one command, and no other. A process is the command's if it descends from the
 * supervisor, is in the supervisor's session, or has the command's marker in its environment. The last two need Linux's
 * /proc; elsewhere the supervisor looks for the marker.
 */
final class ProcessReaper {
    /** A process in the middle of disk or network I/O may not die at once. It runs no more code, though. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** Process ids do not go all the way round in this time, so only those given out since need a look. */
    private static final long RECENT_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int MAX_POLLS_FOR_EXEC = 20;
    private static final boolean HAS_PROC = new File("/proc/self/environ").exists();

    private final ProcessHandle supervisor;
    private final String marker;
    private final long startNanos = System.nanoTime();
    private final List<ProcessHandle> found = new ArrayList<>();
    private final Set<Long> examined = new HashSet<>();

    ProcessReaper(ProcessHandle supervisor, String marker) {
        this.supervisor = supervisor;
        this.marker = marker;
    }

    /** Call it before the first kill, which turns descendants into orphans. */
    void noteDescendants() {
        supervisor.descendants().forEach(found::add);
    }

    /** Returns when they are dead. */
    void killAll() {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        found.forEach(ProcessHandle::destroyForcibly);
        // One empty sweep proves nothing: a process can fork and exit between the listing and the look at it.
        int emptySweeps = 0;
        while (HAS_PROC && emptySweeps < 2 && System.nanoTime() - deadline < 0) {
            emptySweeps = sweep() ? 0 : emptySweeps + 1;
        }
        for (ProcessHandle process : found) {
            while (isRunning(process) && System.nanoTime() - deadline < 0) {
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
    }

    private boolean sweep() {
        int before = found.size();
        for (long pid : candidates()) {
            if (examined.add(pid)) {
                // The handle comes first: it holds the start time, so it cannot kill a later owner of the id.
                ProcessHandle.of(pid).filter(process -> isOurs(pid)).ifPresent(process -> {
                    process.destroyForcibly();
                    found.add(process);
                });
            }
        }
        return found.size() > before;
    }

    private long[] candidates() {
        String[] names = Optional.ofNullable(new File("/proc").list()).orElse(new String[0]);
        String latest = read("/proc/sys/kernel/ns_last_pid").orElse("").strip();
        long last = latest.isEmpty() ? 0 : Long.parseLong(latest);
        long first = supervisor.pid();
        boolean recent = last > first && System.nanoTime() - startNanos < RECENT_NANOS;
        return Arrays.stream(names)
                .filter(name -> Character.isDigit(name.charAt(0)))
                .mapToLong(Long::parseLong)
                .filter(pid -> recent ? pid > first && pid <= last : pid != first)
                .toArray();
    }

    private boolean isOurs(long pid) {
        for (int poll = 0; poll < MAX_POLLS_FOR_EXEC; poll++) {
            Status status = Status.of(pid).orElse(null);
            if (status == null || status.isDead()) {
                return false;
            }
            if (status.session() == supervisor.pid() && !supervisorsIdIsReused()) {
                return true;
            }
            Optional<String> environment = read("/proc/" + pid + "/environ");
            if (environment.isEmpty() || !environment.get().isEmpty()) {
                return environment.orElse("").contains(marker);
            }
            // In the middle of an exec the environment reads as empty.
            if (!status.hasMemory() || (poll > 0 && status.state() == 'S')) {
                return false;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        return false;
    }

    private boolean supervisorsIdIsReused() {
        return ProcessHandle.of(supervisor.pid())
                .filter(owner -> !owner.equals(supervisor))
                .isPresent();
    }

    /** The JDK calls a zombie alive, and in a container nothing may ever reap it. */
    private static boolean isRunning(ProcessHandle process) {
        return process.isAlive()
                && !Status.of(process.pid()).map(Status::isDead).orElse(HAS_PROC);
    }

    /** A stream, since an interrupt would close a channel. */
    private static Optional<String> read(String file) {
        try (InputStream in = new FileInputStream(file)) {
            return Optional.of(new String(in.readNBytes(Integer.MAX_VALUE), ISO_8859_1));
        } catch (IOException goneOrForeign) {
            return Optional.empty();
        }
    }

    /** Fields 3, 6, 20 and 23 of /proc/PID/stat. */
    private record Status(char state, long session, int threads, boolean hasMemory) {
        static Optional<Status> of(long pid) {
            return read("/proc/" + pid + "/stat")
                    .map(text ->
                            text.substring(text.lastIndexOf(')') + 1).strip().split(" "))
                    .filter(fields -> fields.length > 20)
                    .map(fields -> new Status(
                            fields[0].charAt(0),
                            Long.parseLong(fields[3]),
                            Integer.parseInt(fields[17]),
                            !fields[20].equals("0")));
        }

        /** The first thread shows as a zombie while others may still run. */
        boolean isDead() {
            return (state == 'Z' || state == 'X') && threads <= 1;
        }
    }
}
