package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.agent.model.FakeReply;
import dev.troupe.app.Project.Result;
import dev.troupe.workspace.shell.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the tests of real repositories share: a shell, and proof that the user's checkout was left alone. */
abstract class CheckoutFixture extends ProjectTest {
    static final String LINES =
            IntStream.range(0, 20).mapToObj(n -> "line " + n + ".\n").collect(Collectors.joining());

    private static final String GIT_STATE = """
            git for-each-ref | grep -v -e refs/troupe/ -e refs/heads/troupe/ || true
            git stash list
            git worktree list --porcelain
            for part in HEAD index config hooks info logs/HEAD modules; do
              find "$(git rev-parse --git-path $part)" -type f -exec cksum {} + 2>/dev/null | sort
            done
            """;
    private static final String FILES = """
            find . -name .git -prune -o -type f -exec cksum {} + | sort
            find . -name .git -prune -o -print | sort
            find . -name .git -prune -o -type f -perm -100 -print | sort
            """;

    /** Runs a script in the checkout, and returns its output. Any command that fails, fails the test. */
    String sh(String script) {
        Result result = attempt(script);
        assertThat(result.code()).as("%s%n%s", script, result.out()).isZero();
        return result.out();
    }

    Result attempt(String script) {
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .directory(project.repo.toFile())
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(project.environment);
        builder.environment()
                .putAll(Map.of(
                        "GIT_AUTHOR_NAME",
                        "Test",
                        "GIT_AUTHOR_EMAIL",
                        "test@example.com",
                        "GIT_COMMITTER_NAME",
                        "Test",
                        "GIT_COMMITTER_EMAIL",
                        "test@example.com",
                        "GIT_ALLOW_PROTOCOL",
                        "file",
                        "LC_ALL",
                        "C"));
        try {
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Result(process.onExit().join().exitValue(), output, "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Goes on in a folder beside the first repository. */
    void enter(String folder) {
        project.repo = project.scratch.resolve(folder);
    }

    String read(String path) {
        return sh("cat './" + path + "'");
    }

    /** Runs a plan, and checks that the user's refs, stash, index, config, hooks and files are as before. */
    Result run(String plan, String... flags) {
        return harmless(() -> project.runPlan(plan, flags));
    }

    Result harmless(Supplier<Result> command) {
        return keeping(GIT_STATE + FILES, command);
    }

    /** Applies the latest run, which may change files and nothing else. */
    Result apply() {
        return keeping(GIT_STATE, () -> project.troupe("apply", "--json")).expect(0);
    }

    String refusedApply() {
        return harmless(() -> project.troupe("apply")).expect(1).err();
    }

    private Result keeping(String state, Supplier<Result> command) {
        String before = sh(state);
        Result result = command.get();
        assertThat(sh(state)).as("what is the user's").isEqualTo(before);
        return result;
    }

    /** A plan of one command. */
    static String command(String script) {
        return "tasks:\n- id: work\n  run: |\n" + ("set -e\n" + script).indent(4);
    }

    static FakeReply bash(String script) {
        return call("bash", "command", script);
    }

    /** Skips the test if it asks for a sandbox and this machine has none. */
    void sandbox(String mode) {
        assumeTrue(
                mode.equals("off")
                        || Sandbox.detect(project.environment, project.scratch.resolve("state/troupe"))
                                .active(),
                "no sandbox");
        project.environment.put("TROUPE_SANDBOX", mode);
    }

    /** A shell line that waits for a file beside the repository. */
    String awaiting(String name) {
        return "until test -e " + project.scratch.resolve(name) + "; do sleep 0.02; done";
    }

    /** A shell line that waits until so many tasks have landed. */
    String awaitingLandings(int count) {
        return "until test $(git -C " + project.repo + " rev-list --count --branches=troupe ^main) -ge " + count
                + "; do sleep 0.02; done";
    }
}
