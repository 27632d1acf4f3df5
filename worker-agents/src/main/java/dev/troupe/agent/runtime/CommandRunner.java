package dev.troupe.agent.runtime;

import dev.troupe.agent.files.FileTools;
import dev.troupe.config.settings.Secrets;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.journal.CommandLogs;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.text.Durations;
import dev.troupe.workspace.script.StrictScript;
import dev.troupe.workspace.shell.Shell;
import dev.troupe.workspace.shell.ShellCommand;
import dev.troupe.workspace.shell.ShellResult;
import dev.troupe.workspace.worktree.ProvisionSpec;
import dev.troupe.workspace.worktree.Worktree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs commands in worktrees, after whatever set-up they are due. */
public final class CommandRunner {
    /**
     * @param name the id of the agent or task, whose log gets the output. A name with a space, which no id has, stands for
     *     setup or verify.
     */
    public record Request(
            String name,
            String script,
            List<String> files,
            Map<String, String> variables,
            boolean network,
            long timeoutMillis,
            int keepBytes) {}

    private static final String SETUP = "project setup";
    private static final String OVERLAYS_DROPPED =
            "\n[A folder that setup or copy provides was mounted, so it could not be"
                    + " deleted or renamed. It is a plain folder now. If that is why the command failed, run it again.]\n";
    private static final int SETUP_BYTES = 4000;
    private static final long FULL_DISK_BYTES = 16L << 20;

    private final Shell shell;
    private final Path output;
    private final Secrets secrets;
    private final CommandObserver observer;

    CommandRunner(Shell shell, Path output, Secrets secrets, CommandObserver observer) {
        this.secrets = secrets;
        this.observer = observer;
        this.shell = shell;
        this.output = output;
    }

    public CommandObserver observer() {
        return observer;
    }

    /** Copies files in and runs setup, if they are due. Returns setup's result if it failed. */
    public Optional<ShellResult> prepare(Worktree worktree, ProvisionSpec provision, boolean staged)
            throws IOException, InterruptedException {
        return worktree.prepare(provision, staged, (where, script) -> setUp(where, script, provision, SETUP_BYTES));
    }

    /** Runs the setup command itself, and journals that. */
    public ShellResult setUp(Worktree worktree, String script, ProvisionSpec provision, int keepBytes)
            throws InterruptedException {
        Request request = new Request(
                SETUP,
                script,
                List.of(),
                provision.variables(),
                provision.network(),
                provision.commandMillis(),
                keepBytes);
        String command = secrets.redact(script);
        observer.record(new RunEvent.SetupStarted(command, null));
        ShellResult result = runStrictly(worktree, request, false);
        observer.record(new RunEvent.SetupFinished(command, result.exit(), result.timedOut(), result.millis(), null));
        return result;
    }

    /**
     * Runs a plan's command, which fails if any of its lines does.
     *
     * @param markLastStep see {@link StrictScript#LAST_STEP}
     */
    public ShellResult runStrictly(Worktree worktree, Request request, boolean markLastStep)
            throws InterruptedException {
        ShellResult result = run(worktree, request, StrictScript.of(request.script(), markLastStep));
        String output = StrictScript.namingFailedLine(request.script(), result.output());
        return new ShellResult(result.exit(), result.timedOut(), output, result.millis());
    }

    /** Runs an agent's command, as plain bash. */
    public ShellResult run(Worktree worktree, Request request) throws InterruptedException {
        return run(worktree, request, request.script());
    }

    private ShellResult run(Worktree worktree, Request request, String script) throws InterruptedException {
        String name = Hashes.shortOf(request.name() + "\0" + request.script(), 10) + ".txt";
        List<String> arguments =
                request.files().stream().map(file -> "./" + file).toList();
        worktree.allowAdding(request.script());
        ShellCommand command = new ShellCommand(
                script,
                arguments,
                request.variables(),
                worktree.folders(),
                request.timeoutMillis(),
                request.network(),
                output.resolve(name),
                FileTools.OUTPUT + name,
                request.keepBytes());
        ShellResult result = runLogged(request, command);
        // That failure says nothing about the task, so it must pause the run and not end the task.
        if (result.exit() != 0
                && result.output().contains("No space left")
                && worktree.folder().toFile().getUsableSpace() < FULL_DISK_BYTES) {
            throw new UncheckedIOException(new IOException("No space left on the disk of " + worktree.folder()));
        }
        if (result.exit() != 0 && !result.timedOut() && worktree.dropOverlaysAfter(result.output())) {
            return new ShellResult(result.exit(), false, result.output() + OVERLAYS_DROPPED, result.millis());
        }
        return result;
    }

    private ShellResult runLogged(Request request, ShellCommand command) throws InterruptedException {
        boolean ofRun = request.name().contains(" ");
        String log = ofRun ? CommandLogs.RUN : request.name();
        String heading = (ofRun ? "[" + request.name() + "] " : "") + "$ "
                + request.script().strip();
        observer.printed(log, secrets.redact(heading) + "\n");
        AtomicBoolean inLine = new AtomicBoolean();
        String ending = "stopped";
        try {
            ShellResult result = shell.run(command, text -> {
                inLine.set(!text.endsWith("\n"));
                observer.printed(log, text);
            });
            ending = (result.timedOut() ? "ran out of time" : "exit " + result.exit()) + " after "
                    + Durations.rounded(result.millis());
            return result;
        } finally {
            observer.printed(log, (inLine.get() ? "\n[" : "[") + ending + "]\n");
        }
    }
}
