package dev.troupe.workspace.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.troupe.config.settings.Secrets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs bash scripts. Any number of threads may share it, but a worktree runs one command at a time. */
public final class Shell {
    /** The exit codes that timeout(1) and bash use for the same events. */
    static final int TIMED_OUT = 124;

    static final int COULD_NOT_START = 126;

    private static final int HINT_SEARCH_BYTES = 32 * 1024;

    private final Secrets secrets;
    private final Sandbox sandbox;
    private final Path bash;
    private final List<String> newSession;

    public Shell(Secrets secrets, Sandbox sandbox) {
        this(secrets, sandbox, Programs.newSession(secrets.scrubbed()));
    }

    Shell(Secrets secrets, Sandbox sandbox, List<String> newSession) {
        this.secrets = secrets;
        this.sandbox = sandbox;
        this.bash = Programs.find("bash", secrets.scrubbed()).orElse(Path.of("/bin/bash"));
        this.newSession = newSession;
    }

    /**
     * Blocks until the script's shell has exited or its time is up, and all its processes are dead. A command that
     * could not start is a result too, with exit code 126 and the reason as its output.
     *
     * @throws InterruptedException after killing the command's processes
     */
    public ShellResult run(ShellCommand command) throws InterruptedException {
        return run(command, new OutputCapture());
    }

    /** Works like {@link #run(ShellCommand)}, and also gives the sink all the output, redacted, as it is printed. */
    public ShellResult run(ShellCommand command, Consumer<String> sink) throws InterruptedException {
        LiveOutput live = new LiveOutput(secrets, sink);
        try {
            return run(command, new OutputCapture(live));
        } finally {
            live.finish();
        }
    }

    private ShellResult run(ShellCommand command, OutputCapture capture) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        long start = System.nanoTime();
        OptionalInt exit;
        try {
            exit = execute(command, capture);
        } catch (IOException | UncheckedIOException e) {
            capture.add(("The command could not start: " + reason(e) + "\n").getBytes(UTF_8));
            exit = OptionalInt.of(COULD_NOT_START);
        }
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        CommandOutput output = capture.finish(secrets);
        boolean failed = exit.orElse(TIMED_OUT) != 0;
        String hint = sandbox.active() ? SandboxHint.after(output, failed, command.network()) : "";
        if (hint.isEmpty() && failed && sandbox instanceof Bubblewrap) {
            hint = SandboxHint.aboutHiddenFile(output, command.folders());
        }
        if (failed && !(sandbox instanceof Bubblewrap)) {
            hint += SiblingFolderHint.about(
                    output.ends(HINT_SEARCH_BYTES) + "\n" + command.script(), command.folders());
        }
        hint += failed ? secrets.dropped().hintAfter(output.ends(HINT_SEARCH_BYTES)) : "";
        return new ShellResult(exit.orElse(TIMED_OUT), exit.isEmpty(), output.fit(command, hint), millis);
    }

    /** The exit code, or nothing if the time ran out. */
    private OptionalInt execute(ShellCommand command, OutputCapture capture) throws IOException, InterruptedException {
        String words = request(command);
        Path request = Files.createTempFile(command.folders().scratch().toRealPath(), "command-", "");
        try {
            Files.write(request, words.getBytes(UTF_8));
            Map<String, String> variables = new TreeMap<>(CommandEnvironment.from(secrets.scrubbed()));
            variables.putAll(command.variables());
            variables.put("TROUPE_REPORTS", reportsFolder(command.folders()).toString());
            ProcessSpec launch = new ProcessSpec(
                    List.of(), bash, request, command.folders().worktree().toRealPath(), variables);
            if (sandbox instanceof ActiveSandbox enclosure) {
                launch = enclosure.enclose(command, launch);
            }
            try (ProcessSupervisor supervisor = new ProcessSupervisor(newSession, launch, capture)) {
                return supervisor.awaitExit(command.timeoutMillis());
            }
        } finally {
            Files.deleteIfExists(request);
        }
    }

    /** Every command has it, so that an agent can run a verify command as it is written. */
    private Path reportsFolder(CommandFolders folders) throws IOException {
        Path reports = folders.reports();
        RealPaths.ensureReal(folders.scratch(), reports);
        return sandbox.temporaryFolder(requireNonNull(reports.toAbsolutePath().getParent()))
                .resolve(reports.getFileName());
    }

    /** The message of a FileSystemException is often just a path. */
    private static String reason(Exception e) {
        return e instanceof FileSystemException
                ? e.getClass().getSimpleName() + ": " + e.getMessage()
                : String.valueOf(e.getMessage());
    }

    private static String request(ShellCommand command) throws IOException {
        List<String> words = Stream.concat(Stream.of(command.script()), command.arguments().stream())
                .toList();
        if (Stream.concat(words.stream(), command.variables().values().stream())
                .anyMatch(word -> word.contains("\0"))) {
            throw new IOException("it holds a NUL character, which bash cannot take. Print one with printf '\\0'.");
        }
        return words.stream().collect(Collectors.joining("\0", "", "\0"));
    }
}
