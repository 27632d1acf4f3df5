package dev.troupe.workspace.shell;

import dev.troupe.config.settings.Secrets;
import dev.troupe.support.io.Folders;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** Prints the figures in docs/sandbox.md. It is a program, not a test. */
final class ShellCost {
    private ShellCost() {}

    public static void main(String[] arguments) throws Exception {
        ShellFixture fixture = new ShellFixture(Files.createTempDirectory("troupe-cost-"), "project");
        try {
            Secrets secrets = new Secrets(System.getenv(), List.of());
            Shell plain = new Shell(secrets, Sandbox.none());
            measure(
                    "bare bash",
                    101,
                    () -> new ProcessBuilder("bash", "-c", "true").start().waitFor());
            measure("no sandbox", 101, () -> plain.run(fixture.command("true")));
            Sandbox sandbox = Sandbox.detect(System.getenv(), fixture.state);
            Shell confined = new Shell(secrets, sandbox);
            measure(sandbox.description(), 101, () -> confined.run(fixture.command("true")));
            measure("200 MB of output", 5, () -> plain.run(fixture.command("yes 'a line' | head -c 200000000")));
        } finally {
            Folders.delete(fixture.root);
        }
    }

    private static void measure(String name, int rounds, Callable<?> action) throws Exception {
        long[] nanos = new long[rounds];
        for (int round = 0; round < rounds; round++) {
            long start = System.nanoTime();
            action.call();
            nanos[round] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        System.out.println(name + ": " + Math.round(nanos[rounds / 2] / 1e6) + " ms");
    }
}
