package dev.troupe.workspace.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellTest {
    private ShellFixture fixture;

    @BeforeEach
    void createEnvironment(@TempDir Path root) throws IOException {
        fixture = new ShellFixture(root.toRealPath());
    }

    @Test
    void aScriptStartsInTheWorktreeAndGivesItsExitCodeAndBothStreams() throws Exception {
        ShellResult result = fixture.plain().run(fixture.command("pwd; echo error >&2; echo $#; exit 7"));

        assertThat(result).isEqualTo(new ShellResult(7, false, fixture.worktree + "\nerror\n0\n", result.millis()));
        assertThat(Folders.list(fixture.scratch)).containsExactly(fixture.scratch.resolve("tmp"));
        assertThat(fixture.spill.getParent()).doesNotExist();
    }

    @Test
    void argumentsAreNeverReadAsCode() throws Exception {
        assertThat(fixture.output(
                        fixture.plain(), "printf '<%s>' \"$@\"", "a b", "$(touch x)", "", "'\"\\", "-n", "é\n", "*"))
                .isEqualTo("<a b><$(touch x)><><'\"\\><-n><é\n><*>");
    }

    @Test
    void aScriptAndItsArgumentsMayExceedTheSystemsLimits() throws Exception {
        String[] files = IntStream.range(0, 20_000)
                .mapToObj(i -> "./" + "d".repeat(120) + i)
                .toArray(String[]::new);

        assertThat(fixture.output(fixture.plain(), "#" + "x".repeat(3_000_000) + "\necho $#", files))
                .isEqualTo("20000\n");
    }

    @Test
    void anErrorNamesTheScriptsOwnLine() throws Exception {
        assertThat(fixture.plain().run(fixture.command("true\nno-such-program")).output())
                .matches("bash: line [12]: no-such-program: command not found\n");
    }

    @Test
    void thereIsNoInputAndNoTerminal() throws Exception {
        assertThat(fixture.output(
                        fixture.plain(), "cat; read line || echo no-input; (: </dev/tty) 2>/dev/null || echo no-tty"))
                .isEqualTo("no-input\nno-tty\n");
    }

    @Test
    void gitOpensNoEditorPagerOrPrompt() throws Exception {
        fixture.initGit();
        String trap = "touch " + fixture.root.resolve("asked");
        Stream.of("EDITOR", "VISUAL", "GIT_EDITOR", "PAGER", "GIT_PAGER", "GIT_ASKPASS", "SSH_ASKPASS")
                .forEach(name -> fixture.environment.put(name, trap));

        String output = fixture.output(fixture.plain(), """
                git config commit.gpgsign true
                git commit --allow-empty; git commit -q --allow-empty -m Unsigned; git -p log --oneline
                printf 'protocol=https\\nhost=git.invalid\\n' | git -c credential.helper= credential fill; true
                """);

        assertThat(output).contains("empty commit message", "Unsigned", "terminal prompts disabled");
        assertThat(fixture.root.resolve("asked")).doesNotExist();
    }

    @Test
    void secretsAndTheCallersGitAndTroupeVariablesAreDropped() throws Exception {
        fixture.environment.putAll(Map.of(
                "GH_TOKEN", "x", "GIT_DIR", "/x", "GIT_INDEX_FILE", "/x", "TROUPE_MODEL", "x", "KEYBOARD", "us"));

        assertThat(fixture.output(fixture.plain(), "env"))
                .contains("KEYBOARD=us", "TROUPE_DIR=./module")
                .doesNotContain("GH_TOKEN", "GIT_DIR", "GIT_INDEX_FILE", "TROUPE_MODEL");
    }

    @Test
    void theUsersOwnLocaleIsRestored() {
        assertThat(CommandEnvironment.from(Map.of("LC_ALL", "C.UTF-8", "TROUPE_USER_LC_ALL", "POSIX")))
                .containsEntry("LC_ALL", "POSIX");
        assertThat(CommandEnvironment.from(Map.of("LC_ALL", "C.UTF-8", "TROUPE_USER_LC_ALL", "")))
                .doesNotContainKey("LC_ALL");
        assertThat(CommandEnvironment.from(Map.of("LC_ALL", "C"))).containsEntry("LC_ALL", "C");
    }

    @Test
    void aLocaleThatIsNotInstalledDoesNotChangeTheExitCode() throws Exception {
        fixture.environment.put("LC_ALL", "xx_XX.UTF-8");

        assertThat(fixture.plain().run(fixture.command("exit 5")).exit()).isEqualTo(5);
    }

    @Test
    void aNulInTheScriptIsExplained() throws Exception {
        ShellResult result = fixture.plain().run(fixture.command("echo a\0b"));

        assertThat(result.exit()).isEqualTo(Shell.COULD_NOT_START);
        assertThat(result.output()).contains("NUL");
    }

    @Test
    void aMissingWorktreeIsAResult() throws Exception {
        Files.delete(fixture.worktree);

        assertThat(fixture.plain().run(fixture.command("true")).output()).startsWith("The command could not start");
    }

    @Test
    void aFloodKeepsItsEndsAndACappedFile() throws Exception {
        String output =
                fixture.output(fixture.plain(), "echo first; yes 'a line of the flood' | head -c 200000000; echo last");

        assertThat(output).startsWith("first\n").endsWith("last\n").contains("200,000,011 bytes", "output/1.txt");
        assertThat(Files.size(fixture.spill))
                .isBetween(CommandOutput.MAX_SPILL_BYTES - 1000L, (long) CommandOutput.MAX_SPILL_BYTES);
        assertThat(Files.readString(fixture.spill)).startsWith("first\n").endsWith("last\n");
    }
}
