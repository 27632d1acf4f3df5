package dev.troupe.workspace.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverlayNamespaceTest {
    private ShellFixture fixture;
    private Shell shell;
    private OverlayNamespace namespace = new OverlayNamespace(Long.MAX_VALUE);

    @BeforeEach
    void create(@TempDir Path folder) throws IOException {
        fixture = new ShellFixture(folder.toRealPath());
        ShellFixture.write(fixture.home.resolve(".cache/tool"), "old\n");
        Path bin = Files.createDirectory(fixture.root.resolve("bin"));
        fixture.environment.put("PATH", bin + ":" + fixture.environment.get("PATH"));
        shell = fixture.sandboxed(Overlays.BY_UNSHARE);
    }

    @AfterEach
    void close() {
        namespace.close();
        Folders.delete(fixture.scratch);
    }

    @Test
    void commandsShareTheMountsAndNothingElse() throws Exception {
        run("echo new > ~/.cache/tool; touch /run/left /var/tmp/left");
        List<ProcessHandle> first = holders();

        assertThat(run("cat ~/.cache/tool; find /run /var/tmp -name left; grep -lx cat /proc/*/comm || :"))
                .isEqualTo("new\n");
        assertThat(holders()).hasSize(1).isEqualTo(first);
        assertThat(fixture.home.resolve(".cache/tool")).hasContent("old");

        namespace.close();
        assertThat(holders()).isEmpty();
        assertThat(fixture.output(shell, "cat ~/.cache/tool")).isEqualTo("new\n");
    }

    @Test
    void oldMountsAreMadeAnewAndShowWhatTheHostHasChanged() throws Exception {
        namespace = new OverlayNamespace(0);
        run("[ ! -e ~/.cache/late ]");
        ShellFixture.write(fixture.home.resolve(".cache/late"), "late\n");

        assertThat(run("cat ~/.cache/late")).isEqualTo("late\n");
    }

    @Test
    void aKeyInACacheStaysHiddenWhenTheHostCreatesOrDeletesIt() throws Exception {
        Path token = fixture.home.resolve(".cache/huggingface/token");
        String read = "cat ~/.cache/huggingface/token 2>/dev/null || :";
        assertThat(run(read)).isEmpty();
        ShellFixture.write(token, "secret");
        assertThat(run(read)).isEmpty();
        Files.delete(token);
        assertThat(run(read)).isEmpty();
    }

    @Test
    void aHolderThatHasDiedIsReplaced() throws Exception {
        run("echo new > ~/.cache/tool");
        ProcessHandle holder = holders().get(0);
        holder.destroyForcibly();
        holder.onExit().get();

        assertThat(run("cat ~/.cache/tool")).isEqualTo("new\n");
    }

    @Test
    void whereNsenterFailsEachCommandMountsForItself() throws Exception {
        Path nsenter = Files.writeString(fixture.root.resolve("bin/nsenter"), "#!/bin/sh\nexit 1\n");
        assertThat(nsenter.toFile().setExecutable(true)).isTrue();
        run("echo new > ~/.cache/tool");

        assertThat(run("cat ~/.cache/tool")).isEqualTo("new\n");
        assertThat(holders()).isEmpty();
    }

    private List<ProcessHandle> holders() {
        try (Stream<ProcessHandle> children = ProcessHandle.current().children()) {
            return children.filter(this::startedInScratch).toList();
        }
    }

    private boolean startedInScratch(ProcessHandle process) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"))
                    .startsWith(fixture.scratch);
        } catch (IOException ended) {
            return false;
        }
    }

    private String run(String script) throws InterruptedException {
        CommandFolders folders = new CommandFolders(
                fixture.worktree,
                fixture.checkout,
                fixture.gitDirectory,
                fixture.scratch,
                Map.of(),
                SharedLayers.NONE,
                namespace);
        ShellResult result = shell.run(new ShellCommand(
                script,
                List.of(),
                Map.of(),
                folders,
                ShellFixture.TIMEOUT_MILLIS,
                false,
                fixture.spill,
                "output/1.txt",
                ShellFixture.KEEP_BYTES));
        assertThat(result.exit()).as(result.output()).isZero();
        return result.output();
    }
}
