package dev.troupe.workspace.shell;

import static java.util.stream.Collectors.joining;

import dev.troupe.config.settings.Secrets;
import dev.troupe.support.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Chooses a sandbox by running a command in it: an installed program says little about what the kernel allows. */
final class SandboxTrial {
    private static final long TIMEOUT_MILLIS = 20_000;
    private static final int REASON_CHARACTERS = 300;

    /**
     * Does what every build does: it writes to the worktree and the temporary folder, and uses a here-document and a pipe.
     * Its last write is to a folder outside, and must leave nothing there.
     */
    private static final String SCRIPT = """
            set -e -o pipefail
            : >trial
            : >"${TMPDIR:-/tmp}/trial"
            read -r word <<END
            here
            END
            echo "$word" | read -r word
            { : >"$1"; } 2>/dev/null || :
            """;

    private SandboxTrial() {}

    static Sandbox best(SandboxHost host, Consumer<Path> discard) {
        String system = System.getProperty("os.name", "");
        if (system.startsWith("Mac")) {
            Seatbelt seatbelt = new Seatbelt(host);
            return failure(seatbelt, host, discard)
                    .<Sandbox>map(reason -> new NoSandbox(
                            "none: Seatbelt did not start (" + reason + "). It cannot run inside another sandbox."))
                    .orElse(seatbelt);
        }
        if (!system.equals("Linux")) {
            return new NoSandbox("none: there is no sandbox for " + system + ". Use Linux or macOS.");
        }
        return Programs.onPath("bwrap", host.environment())
                .map(program -> bestBubblewrap(program, host, discard))
                .orElseGet(() -> new NoSandbox("none: bubblewrap is not installed."
                        + " Install it with `apt-get install bubblewrap` or `dnf install bubblewrap`."));
    }

    private static Sandbox bestBubblewrap(Path program, SandboxHost host, Consumer<Path> discard) {
        String reason = "";
        for (Overlays overlays : Overlays.values()) {
            Bubblewrap bubblewrap = new Bubblewrap(program, host, overlays);
            Optional<String> failure = failure(bubblewrap, host, discard);
            if (failure.isEmpty()) {
                return bubblewrap;
            }
            reason = failure.get();
        }
        return new NoSandbox("none: bubblewrap did not start (" + reason + "). It needs user namespaces:"
                + " allow them in the container's options, or for bwrap in AppArmor.");
    }

    /** Why a command does not run in the sandbox, if it does not. */
    static Optional<String> failure(ActiveSandbox sandbox, SandboxHost host, Consumer<Path> discard) {
        try {
            Path folder = Files.createTempDirectory(Files.createDirectories(host.state()), "sandbox-trial-");
            try {
                Path outside = folder.resolve("outside");
                String script = SCRIPT
                        + sandbox.trialPrograms().stream()
                                .map(SandboxTrial::commandLine)
                                .collect(joining("\n"));
                ShellResult result = run(script, List.of(outside.toString()), sandbox, host.environment(), folder);
                if (Files.exists(outside)) {
                    return Optional.of("a command wrote outside its worktree");
                }
                return result.exit() == 0
                        ? Optional.empty()
                        : Optional.of(Text.line("exit " + result.exit() + ": " + result.output(), REASON_CHARACTERS));
            } finally {
                discard.accept(folder);
            }
        } catch (IOException | RuntimeException e) {
            return Optional.of(Text.line(e.toString(), REASON_CHARACTERS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.of("the trial was interrupted");
        }
    }

    private static String commandLine(List<String> words) {
        return words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));
    }

    /** Runs a script with no network, in an empty worktree that it makes in {@code folder}. */
    static ShellResult run(
            String script, List<String> arguments, Sandbox sandbox, Map<String, String> environment, Path folder)
            throws IOException, InterruptedException {
        Path checkout = Files.createDirectory(folder.resolve("checkout"));
        CommandFolders folders = new CommandFolders(
                Files.createDirectory(folder.resolve("tree")),
                checkout,
                checkout.resolve(".git"),
                Files.createDirectory(folder.resolve("scratch")),
                Map.of());
        return new Shell(new Secrets(environment, List.of()), sandbox)
                .run(new ShellCommand(
                        script,
                        arguments,
                        Map.of(),
                        folders,
                        TIMEOUT_MILLIS,
                        false,
                        folder.resolve("spill"),
                        "",
                        4096));
    }
}
