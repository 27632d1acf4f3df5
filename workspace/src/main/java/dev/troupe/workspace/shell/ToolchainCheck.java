package dev.troupe.workspace.shell;

import dev.troupe.support.io.Folders;
import dev.troupe.support.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Starts the toolchains that a project's build files call for, inside the sandbox. Each starts in an empty folder, so
 * none of the repository's code runs. One that fails is started outside too, to tell whether the sandbox is the cause.
 */
public final class ToolchainCheck {
    private static final int MAX_REASON_CHARACTERS = 300;

    public enum Status {
        STARTS,
        MISSING,
        FAILS_IN_SANDBOX,
        FAILS_ANYWHERE
    }

    /** @param detail completes a sentence that starts with the program's name */
    public record Result(String program, Status status, String detail) {}

    /** @param files matches the name of a file that calls for the program */
    private record Toolchain(String program, String arguments, Pattern files) {
        Toolchain(String program, String arguments, String files) {
            this(program, arguments, Pattern.compile(files));
        }
    }

    private static final List<Toolchain> TOOLCHAINS = List.of(
            new Toolchain("java", "-version", "pom\\.xml|build\\.gradle(\\.kts)?|build\\.sbt"),
            new Toolchain("mvn", "--version", "pom\\.xml"),
            new Toolchain("gradle", "--version", "build\\.gradle(\\.kts)?"),
            new Toolchain("node", "-e 'require(\"os\").cpus()'", "package\\.json"),
            new Toolchain("npm", "--version", "package-lock\\.json"),
            new Toolchain("yarn", "--version", "yarn\\.lock"),
            new Toolchain("pnpm", "--version", "pnpm-lock\\.yaml"),
            new Toolchain("bun", "--version", "bun\\.lockb?"),
            new Toolchain(
                    "python3",
                    "-c 'import multiprocessing, os, tempfile; tempfile.TemporaryFile(); os.openpty(); multiprocessing.Lock()'",
                    "pyproject\\.toml|setup\\.py|requirements.*\\.txt|Pipfile"),
            new Toolchain("uv", "--version", "uv\\.lock"),
            new Toolchain("poetry", "--version", "poetry\\.lock"),
            new Toolchain("cargo", "--version", "Cargo\\.toml"),
            new Toolchain("go", "version", "go\\.mod"),
            new Toolchain("bundle", "--version", "Gemfile"),
            new Toolchain("php", "--version", "composer\\.json"),
            new Toolchain("dotnet", "--version", ".*\\.[cf]sproj"),
            new Toolchain("swift", "--version", "Package\\.swift"),
            new Toolchain("mix", "--version", "mix\\.exs"),
            new Toolchain("cmake", "--version", "CMakeLists\\.txt"),
            new Toolchain("cc", "--version", "CMakeLists\\.txt|meson\\.build|configure\\.ac"),
            new Toolchain("make", "--version", "(GNUm|M)akefile"));

    private final Sandbox sandbox;
    private final Map<String, String> environment;
    private final Path state;

    /** @param state the folder in which each start gets its empty worktree */
    public ToolchainCheck(Sandbox sandbox, Map<String, String> environment, Path state) {
        this.sandbox = sandbox;
        this.environment = environment;
        this.state = state;
    }

    /** @param paths the project's files */
    public List<Result> run(Collection<String> paths) throws IOException, InterruptedException {
        List<String> names = paths.stream()
                .map(path -> path.substring(path.lastIndexOf('/') + 1))
                .distinct()
                .toList();
        List<Result> results = new ArrayList<>();
        for (Toolchain toolchain : TOOLCHAINS) {
            String program = toolchain.program();
            if (names.stream().noneMatch(toolchain.files().asMatchPredicate())) {
                continue;
            }
            if (Programs.onPath(program, environment).isPresent()) {
                results.add(check(toolchain));
            } else if (!names.contains(program + "w")) {
                // A project with mvnw or gradlew needs no installed copy.
                results.add(new Result(program, Status.MISSING, "is not on PATH"));
            }
        }
        return results;
    }

    private Result check(Toolchain toolchain) throws IOException, InterruptedException {
        ShellResult inside = start(toolchain, sandbox);
        if (inside.exit() == 0) {
            return new Result(toolchain.program(), Status.STARTS, "starts in the sandbox");
        }
        String why = " (exit " + inside.exit() + "): " + Text.line(inside.output(), MAX_REASON_CHARACTERS);
        return start(toolchain, Sandbox.none()).exit() == 0
                ? new Result(
                        toolchain.program(),
                        Status.FAILS_IN_SANDBOX,
                        "fails in the sandbox, and starts outside it" + why)
                : new Result(
                        toolchain.program(), Status.FAILS_ANYWHERE, "fails in the sandbox, and outside it too" + why);
    }

    private ShellResult start(Toolchain toolchain, Sandbox where) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(Files.createDirectories(state), "sandbox-trial-");
        try {
            return SandboxTrial.run(
                    toolchain.program() + " " + toolchain.arguments(), List.of(), where, environment, folder);
        } finally {
            Folders.delete(folder);
        }
    }
}
