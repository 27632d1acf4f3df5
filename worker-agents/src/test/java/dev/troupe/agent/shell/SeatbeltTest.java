package dev.troupe.agent.shell;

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
    private Site site;

    @BeforeEach
    void createSite(@TempDir Path root) throws IOException {
        site = new Site(Files.createDirectory(root.toRealPath().resolve("odd \") (allow default")));
    }

    @Test
    void pathsAreParametersAndNeverProfileText() throws IOException {
        Launch launch = launch(false);

        assertThat(profile(launch)).startsWith("(version 1)\n(deny default)").doesNotContain("allow default");
        assertThat(launch.wrapper()).anyMatch(word -> word.endsWith("=" + site.worktree));
        assertThat(profile(launch).replaceAll("[^(]", ""))
                .hasSameSizeAs(profile(launch).replaceAll("[^)]", ""));
    }

    @Test
    void theLastRuleForEachPathIsTheRightOne() throws IOException {
        Launch launch = launch(false);

        assertThat(lastRule(launch, site.worktree.resolve("a"))).startsWith("(allow file-read-data file-write*");
        assertThat(lastRule(launch, Path.of(launch.environment().get("TMPDIR"))))
                .startsWith("(allow file-read-data file-write*");
        assertThat(lastRule(launch, site.home.resolve(".cache/a"))).startsWith("(allow file-write*");
        assertThat(lastRule(launch, site.gitDirectory.resolve("objects/a"))).startsWith("(allow file-read-data (");
        assertThat(lastRule(launch, launch.request())).startsWith("(allow file-read-data (");
        for (Path hidden : List.of(site.home.resolve(".ssh/id"), site.gitDirectory.resolve("troupe/a"), site.state)) {
            assertThat(lastRule(launch, hidden)).startsWith("(deny file-read-data file-write*");
        }
    }

    @Test
    void theNetworkIsAllowedOnlyWhenAskedFor() throws IOException {
        assertThat(profile(launch(false))).doesNotContain("remote ip");
        assertThat(profile(launch(true))).contains("remote ip");
    }

    @Test
    void noRuleIsLeftWithoutAPath() throws IOException {
        Confinement noLinks = new Confinement(site.worktree, site.checkout, site.gitDirectory, site.scratch, Map.of());
        ShellCommand command = new ShellCommand("", List.of(), Map.of(), noLinks, 1, false, site.spill, "", 1);

        assertThat(profile(launch(command))).doesNotContain("(allow file-read-data)");
    }

    private Launch launch(boolean network) throws IOException {
        return launch(site.command("true", 1, network));
    }

    private Launch launch(ShellCommand command) throws IOException {
        Launch plain =
                new Launch(List.of(), Path.of("/bin/bash"), site.scratch.resolve("command-1"), site.worktree, Map.of());
        return new Seatbelt(new Host(site.environment, site.state, List.of(site.home))).enclose(command, plain);
    }

    private static String profile(Launch launch) {
        return launch.wrapper().get(2);
    }

    private static String lastRule(Launch launch, Path path) {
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
