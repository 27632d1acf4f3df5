package dev.troupe.workspace.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.workspace.shell.ToolchainCheck.Result;
import dev.troupe.workspace.shell.ToolchainCheck.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolchainCheckTest {
    @TempDir
    Path root;

    @Test
    void itNamesWhatFailsAndWhetherTheSandboxIsTheCause() throws Exception {
        Path home = Files.createDirectory(root.toRealPath().resolve("home"));
        Path bin = Files.createDirectory(home.resolve("bin"));
        Files.writeString(Files.createDirectory(home.resolve(".ssh")).resolve("config"), "hidden from commands");
        program(bin, "go", "true");
        program(bin, "cargo", "cat \"$HOME/.ssh/config\"");
        program(bin, "bun", "echo broken; exit 3");
        Map<String, String> environment = Map.of("HOME", home.toString(), "PATH", bin + ":/usr/bin:/bin");
        Path state = root.resolve("state");
        Sandbox sandbox = Sandbox.detect(environment, state);
        assumeTrue(sandbox.active(), sandbox.description());

        List<Result> results = new ToolchainCheck(sandbox, environment, state)
                .run(List.of("README.md", "services/api/go.mod", "Cargo.toml", "bun.lock"));

        assertThat(results)
                .extracting(Result::program, Result::status)
                .containsExactly(
                        tuple("bun", Status.FAILS_ANYWHERE),
                        tuple("cargo", Status.FAILS_IN_SANDBOX),
                        tuple("go", Status.STARTS));
        assertThat(results.get(0).detail()).contains("exit 3", "broken");
    }

    @Test
    void aMissingProgramIsNamedUnlessTheProjectHasItsWrapper() throws Exception {
        assertThat(new ToolchainCheck(Sandbox.none(), Map.of("PATH", root.toString()), root)
                        .run(List.of("pom.xml", "mvnw")))
                .containsExactly(new Result("java", Status.MISSING, "is not on PATH"));
    }

    private static void program(Path folder, String name, String script) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
