package dev.troupe.workspace.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.config.settings.Secrets;
import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SurvivorsTest {
    /** One child ignores TERM, one has an empty environment, and one has left both the session and its parent. */
    private static final String CHILDREN = """
            (trap '' TERM; exec sleep "$1") &
            env -i sleep "$1" &
            read -r _ < <(perl -MPOSIX -e 'exit if fork; setsid; $| = 1; print "\\n"; exec @ARGV' sleep "$1" &)
            """;

    /** The pipe ends when the last process that holds it has died. */
    private static final String HOLD_PIPE = "exec 9>pipe\n" + CHILDREN + "printf x >&9; sleep \"$1\"";

    enum Mode {
        PLAIN,
        SESSION_BY_PERL,
        NO_SESSION,
        SANDBOX;

        Shell shell(ShellFixture fixture) {
            Secrets secrets = new Secrets(fixture.environment, List.of());
            Path perl = Programs.find("perl", fixture.environment).orElse(null);
            assumeTrue(perl != null, "perl is not installed");
            return switch (this) {
                case PLAIN -> fixture.plain();
                case SESSION_BY_PERL -> new Shell(secrets, Sandbox.none(), Programs.newSessionByPerl(perl));
                case NO_SESSION -> new Shell(secrets, Sandbox.none(), List.of());
                case SANDBOX -> fixture.sandboxed();
            };
        }
    }

    /** The JVM that a test kills. */
    static final class Driver {
        public static void main(String[] arguments) throws Exception {
            ShellFixture fixture = new ShellFixture(Path.of(arguments[0]));
            Mode.valueOf(arguments[1]).shell(fixture).run(fixture.command(HOLD_PIPE, arguments[2]));
        }

        private Driver() {}
    }

    /** Sleeps of this length are this test's own. */
    private final String nap = "200." + ThreadLocalRandom.current().nextLong(1_000_000_000_000L);

    private ShellFixture fixture;

    @BeforeEach
    void createEnvironment(@TempDir Path root) throws IOException {
        fixture = new ShellFixture(root);
    }

    @AfterEach
    void unlock() throws IOException {
        Folders.delete(fixture.scratch);
    }

    @ParameterizedTest
    @EnumSource
    void aCommandReturnsWithItsShellAndItsChildrenAreDead(Mode mode) throws Exception {
        assertThat(fixture.output(mode.shell(fixture), CHILDREN + "echo up", nap))
                .isEqualTo("up\n");
        assertThat(sleepers()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aTimeoutKillsEverything(Mode mode) throws Exception {
        ShellResult result = mode.shell(fixture).run(fixture.command(CHILDREN + "sleep \"$1\"", 300, false, nap));

        assertThat(result.timedOut()).isTrue();
        assertThat(result.exit()).isEqualTo(Shell.TIMED_OUT);
        assertThat(sleepers()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "SANDBOX"})
    void anInterruptKillsEverythingFirst(Mode mode) throws Exception {
        Shell shell = mode.shell(fixture);
        Path pipe = createPipe();
        CompletableFuture<List<ProcessHandle>> left = new CompletableFuture<>();
        Thread caller = new Thread(() -> {
            try {
                left.completeExceptionally(new AssertionError(shell.run(fixture.command(HOLD_PIPE, nap))));
            } catch (InterruptedException e) {
                left.complete(sleepers());
            }
        });
        caller.start();

        try (InputStream held = Files.newInputStream(pipe)) {
            assertThat(held.read()).isEqualTo('x');
            caller.interrupt();
            assertThat(left.get()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "NO_SESSION", "SANDBOX"})
    void nothingOutlivesAKilledJvm(Mode mode) throws Exception {
        Path pipe = createPipe(mode.shell(fixture));
        Process driver = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Driver.class.getName(),
                        fixture.root.toString(),
                        mode.name(),
                        nap)
                .start();

        try (InputStream held = Files.newInputStream(pipe)) {
            assertThat(held.read()).isEqualTo('x');
            driver.toHandle().destroyForcibly();
            assertThat(held.read()).isEqualTo(-1);
        } finally {
            driver.destroyForcibly();
        }
        assertThat(sleepers()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "SANDBOX"})
    void aScriptMaySignalItsOwnGroup(Mode mode) throws Exception {
        Shell shell = mode.shell(fixture);

        assertThat(fixture.output(shell, "sleep \"$1\" & trap '' TERM; kill 0; echo on", nap))
                .endsWith("on\n");
        assertThat(shell.run(fixture.command(CHILDREN + "kill -KILL 0", nap)).exit())
                .isEqualTo(137);
        assertThat(sleepers()).isEmpty();
    }

    @Test
    void aChildThatLeavesTheSessionAtTheLastMomentIsCaught() throws Exception {
        Shell shell = fixture.plain();
        for (int round = 0; round < 30; round++) {
            fixture.output(shell, "setsid -f sleep \"$1\" >/dev/null 2>&1; true", nap);
        }

        assertThat(sleepers()).isEmpty();
    }

    @Test
    void anotherCommandsProcessesAreLeftAlone() throws Exception {
        Shell shell = fixture.plain();
        Path pipe = createPipe();
        CompletableFuture<ShellResult> first = new CompletableFuture<>();
        new Thread(() -> {
                    try {
                        first.complete(shell.run(fixture.command("cat pipe")));
                    } catch (InterruptedException e) {
                        first.completeExceptionally(e);
                    }
                })
                .start();

        try (OutputStream feed = Files.newOutputStream(pipe)) {
            fixture.output(shell, CHILDREN, nap);
            feed.write('x');
        }
        assertThat(first.get().output()).isEqualTo("x");
    }

    @Test
    void aProcessThatCannotBeFoundDoesNotHoldTheCall() throws Exception {
        // With neither the session nor the marker it escapes, and dies when its output is closed.
        String script = "read -r _ < <(env -i perl -MPOSIX -e 'exit if fork; setsid; $| = 1; print qq(\\n);"
                + " 1 while print STDERR qq(flood\\n)' &)";

        assertThat(fixture.plain().run(fixture.command(script)).exit()).isZero();
    }

    private Path createPipe() throws InterruptedException {
        return createPipe(fixture.plain());
    }

    private Path createPipe(Shell shell) throws InterruptedException {
        fixture.output(shell, "mkfifo pipe");
        return fixture.worktree.resolve("pipe");
    }

    private List<ProcessHandle> sleepers() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").endsWith("sleep " + nap))
                .toList();
    }
}
