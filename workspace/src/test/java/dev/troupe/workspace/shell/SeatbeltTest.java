package dev.troupe.workspace.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** These check the text of the profile. They do not run it. */
class SeatbeltTest {
    private ShellFixture fixture;

    @BeforeEach
    void createEnvironment(@TempDir Path root) throws IOException {
        fixture = new ShellFixture(Files.createDirectory(root.toRealPath().resolve("odd \") (allow default")));
    }

    @Test
    void pathsAreParametersAndNeverProfileText() throws IOException {
        ProcessSpec launch = launch(false);

        assertThat(profile(launch)).startsWith("(version 1)\n(deny default)").doesNotContain("allow default");
        assertThat(launch.wrapper()).anyMatch(word -> word.endsWith("=" + fixture.worktree));
        assertThat(profile(launch).replaceAll("[^(]", ""))
                .hasSameSizeAs(profile(launch).replaceAll("[^)]", ""));
    }

    @Test
    void theLastRuleForEachPathIsTheRightOne() throws IOException {
        ProcessSpec launch = launch(false);

        assertThat(lastRule(launch, fixture.worktree.resolve("a"))).startsWith("(allow file-read-data file-write*");
        assertThat(lastRule(launch, Path.of(launch.environment().get("TMPDIR"))))
                .startsWith("(allow file-read-data file-write*");
        assertThat(lastRule(launch, fixture.home.resolve(".cache/a"))).startsWith("(allow file-write*");
        assertThat(lastRule(launch, fixture.gitDirectory.resolve("objects/a"))).startsWith("(allow file-read-data (");
        assertThat(lastRule(launch, launch.request())).startsWith("(allow file-read-data (");
        for (Path hidden :
                List.of(fixture.home.resolve(".ssh/id"), fixture.gitDirectory.resolve("troupe/a"), fixture.state)) {
            assertThat(lastRule(launch, hidden)).startsWith("(deny file-read-data file-write*");
        }
    }

    @Test
    void theNetworkIsAllowedOnlyWhenAskedFor() throws IOException {
        assertThat(profile(launch(false))).doesNotContain("remote ip");
        assertThat(profile(launch(true))).contains("remote ip");
    }

    @Test
    void theAttachSocketOfAJvmOnTheHostIsOutOfReach() throws IOException {
        Path temporary = Files.createDirectory(fixture.home.resolve("T"));
        Path socket = Files.createFile(
                temporary.resolve(".java_pid" + ProcessHandle.current().pid()));
        fixture.environment.put("TMPDIR", temporary.toString());
        assertThat(lastRule(launch(true), socket)).startsWith("(deny file-write* network-outbound");
    }

    @Test
    void noRuleIsLeftWithoutAPath() throws IOException {
        CommandFolders noLinks =
                new CommandFolders(fixture.worktree, fixture.checkout, fixture.gitDirectory, fixture.scratch, Map.of());
        ShellCommand command = new ShellCommand("", List.of(), Map.of(), noLinks, 1, false, fixture.spill, "", 1);

        assertThat(profile(launch(command))).doesNotContain("(allow file-read-data)");
    }

    private ProcessSpec launch(boolean network) throws IOException {
        return launch(fixture.command("true", 1, network));
    }

    private ProcessSpec launch(ShellCommand command) throws IOException {
        ProcessSpec plain = new ProcessSpec(
                List.of(), Path.of("/bin/bash"), fixture.scratch.resolve("command-1"), fixture.worktree, Map.of());
        return new Seatbelt(new SandboxHost(fixture.environment, fixture.state, List.of(fixture.home)))
                .enclose(command, plain);
    }

    private static String profile(ProcessSpec launch) {
        return launch.wrapper().get(2);
    }

    private static String lastRule(ProcessSpec launch, Path path) {
        List<String> names = launch.wrapper().stream()
                .filter(word -> word.startsWith("-D") && path.startsWith(word.substring(word.indexOf('=') + 1)))
                .map(word -> '"' + word.substring(2, word.indexOf('=')) + '"')
                .toList();
        return profile(launch)
                .lines()
                .filter(rule -> names.stream().anyMatch(rule::contains))
                .reduce("", (earlier, later) -> later);
    }
}
