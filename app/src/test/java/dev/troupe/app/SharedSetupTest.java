package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.app.Project.Result;
import dev.troupe.support.io.Folders;
import dev.troupe.workspace.shell.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedSetupTest extends CheckoutFixture {
    /** The folder deps is large enough for an overlay, and small is not. */
    private static final String SETUP = """
            setup:
              when: lock
              run: |
                mkdir -p deps/lib small; truncate -s 9M deps/big
                cat lock > deps/lib/version; echo original > small/file; date +%s%N > deps/stamp
            """;

    private void useSandbox(String mode) throws IOException {
        project.environment.put(
                "HOME", Files.createDirectories(project.scratch.resolve("home")).toString());
        project.environment.put("TROUPE_SANDBOX", mode);
        assumeTrue(mode.equals("off")
                || Sandbox.detect(project.environment, project.scratch.resolve("state"))
                        .hasOverlays());
        project.init(".gitignore", "deps/\nsmall/\ndata/\n", "lock", "1\n", "a.txt", "", "b.txt", "", "c.txt", "");
    }

    private long runsOfSetup() {
        return project.journal("--kind", "setup.finished").size();
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void itRunsOnceForEachContentOfItsFiles(String sandbox) throws IOException {
        useSandbox(sandbox);

        Result result = run(SETUP + """
                verify: grep -q . deps/stamp && cmp lock deps/lib/version
                tasks:
                - {id: first, each: {glob: '*.txt', per: 1}, run: 'cat deps/stamp > "$1"'}
                - {id: bump, needs: first, run: echo 2 > lock}
                - {id: second, needs: bump, each: {glob: '*.txt', per: 1}, run: 'cat deps/lib/version >> "$1"'}
                """).expect(0);

        assertThat(project.landed(result, "a.txt"))
                .matches("\\d+\n2\n")
                .isEqualTo(project.landed(result, "b.txt"))
                .isEqualTo(project.landed(result, "c.txt"));
        assertThat(runsOfSetup()).isEqualTo(2);
        assertThat(result.err()).contains("setup started", "setup passed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void noChangeToItsFilesOrToACopyReachesAnotherTaskOrVerify(String sandbox) throws IOException {
        useSandbox(sandbox);
        project.put("data/big", "x".repeat(9 << 20), "data/file", "original\n");
        String intact = "grep -qx original small/file && grep -qx original data/file && test -f deps/lib/version"
                + " && test ! -e deps/added && test ! -e small/added";

        run(SETUP + """
                copy: data
                verify: %s
                tasks:
                - id: spoil
                  each: {glob: '*.txt', per: 1}
                  run: |
                    %s
                    touch -r small/file deps/added; echo tampered | tee small/file data/file; touch -r deps/added small/file
                    touch small/added; rm -r deps/lib; echo done > "$1"
                """.formatted(intact, intact), "--parallel", "1").expect(0);

        assertThat(runsOfSetup()).isOne();
        assertThat(project.repo.resolve("data/file")).hasContent("original");
    }

    @Test
    void largeFoldersTakeNoRoomInAWorktree() throws IOException {
        useSandbox("on");
        project.put("data/big", "x".repeat(9 << 20));

        run(SETUP + """
                copy: data
                tasks: [{id: use, each: {glob: '*.txt', per: 1}, run: 'wc -c deps/big data/big > "$1"'}]
                """).expect(0);

        assertThat(Folders.bytes(project.scratch.resolve("state"))).isLessThan(1 << 20);
    }

    @Test
    void anAgentsFileToolsSeeIntoAMountedFolder() throws IOException {
        useSandbox("on");
        FakeModelServer model = project.serve()
                .on(
                        "work",
                        call("bash", "command", "rm deps/stamp; touch a"),
                        call("read", "path", "deps/lib/version"),
                        call("read", "path", "deps/stamp"));
        project.commit("lock", "version-one\n");

        run(SETUP + "tasks: {id: work, prompt: Go.}").expect(0);

        assertThat(model.of("work").get(2).news()).contains("version-one");
        assertThat(model.of("work").get(3).news()).doesNotContainPattern("\\d{18}");
    }

    @Test
    void aCommandThatDeletesAMountedFolderStillWorks() throws IOException {
        useSandbox("on");

        Result result = run(SETUP + command("rm -r deps; mkdir deps; echo made > a.txt"))
                .expect(0);

        assertThat(project.changed(result)).containsExactly("a.txt");
    }

    @Test
    void tasksAndVerifySeeItsCacheEntriesAndNoTasksChangeToThem() throws IOException {
        useSandbox("on");
        Path store = project.scratch.resolve("home/.store");

        run("""
                setup: {when: lock, run: 'mkdir ~/.store/lib; echo setup > ~/.store/lib/entry'}
                verify: grep -qx setup ~/.store/lib/entry && test ! -e ~/.store/own
                tasks:
                - id: use
                  each: {glob: '*.txt', per: 1}
                  run: grep -x setup ~/.store/lib/entry > "$1"; echo task | tee ~/.store/lib/entry ~/.store/own
                """, "--writable", "~/.store", "--parallel", "2").expect(0);

        assertThat(runsOfSetup()).isOne();
        assertThat(store).isEmptyDirectory();
    }

    @Test
    void outputsThatHoldTheWorktreesPathAreMadeInEachWorktree() throws IOException {
        useSandbox("off");

        run("""
                setup: {when: lock, run: 'mkdir -p deps; pwd > deps/home'}
                verify: grep -qx "$PWD" deps/home
                tasks:
                - {id: use, each: {glob: '*.txt', per: 1}, run: 'grep -qx "$PWD" deps/home; echo x | tee "$1" deps/home'}
                """, "--parallel", "2").expect(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void whatItMakesOfATasksUnlandedChangeStaysWithThatTask(String sandbox) throws IOException {
        useSandbox(sandbox);
        String later = IntStream.range(0, 2)
                .mapToObj(n -> "- {id: later" + n + ", run: 'cat deps/lib/version > later" + n + "'}\n")
                .reduce("", String::concat);

        Result result = run(SETUP + """
                tasks:
                - {id: bump, run: echo 2 > lock, check: 'grep -x 2 deps/lib/version; exit 9'}
                """ + later, "--parallel", "1").expect(1);

        assertThat(result.task("bump").path("reason").asText()).contains("exited with 9");
        assertThat(project.landed(result, "later0") + project.landed(result, "later1"))
                .isEqualTo("1\n1\n");
    }
}
