package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.app.Project.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters and hooks, in Troupe's own git and in a worktree's. */
class GitProgramsTest extends CheckoutFixture {
    @ParameterizedTest
    @ValueSource(strings = {"sh strip.sh %f", "sh \"$(git rev-parse --show-toplevel)/strip.sh\""})
    void aFilterIsTheUsersScriptAndGetsNoSecret(String filter) {
        project.init(".gitattributes", "*.nb filter=a=b\n", "strip.sh", "tr a-z A-Z; echo \"[$COMPATIBLE_API_KEY]\"\n");
        project.git("config", "filter.a=b.clean", filter);
        project.serve()
                .on(
                        "work",
                        call(
                                "edit",
                                "path",
                                "strip.sh",
                                "old",
                                "tr a-z A-Z",
                                "new",
                                "touch " + project.scratch + "/ran"),
                        call("write", "path", "a.nb", "content", "text\n"));

        Result result = run("tasks: {id: work, prompt: Work.}").expect(0);

        assertThat(project.scratch.resolve("ran")).doesNotExist();
        assertThat(project.landed(result, "a.nb")).isEqualTo("TEXT\n[]\n");
    }

    @Test
    void aFilterThatReadsTheUsersFileInPlaceOfItsInputFailsTheTask() {
        project.init(".gitattributes", "*.nb filter=disk\n", "a.nb", "old\n");
        sh("git config filter.disk.clean 'cat %f'");

        Result result = run(command("echo newer > a.nb")).expect(1);

        assertThat(result.task("work").path("reason").asText()).contains("a.nb did not read its input");
    }

    @Test
    void aRelativeFolderOnThePathFindsNothingOfATasks() {
        project.init(".gitattributes", "*.nb filter=lfs\n");
        sh("git config filter.lfs.clean 'git-lfs clean -- %f'");
        project.environment.put("PATH", ".:" + project.environment.get("PATH"));

        project.runPlan(command("printf '#!/bin/sh\\ntouch %s/ran' > git-lfs; chmod +x git-lfs; echo a > a.nb"
                .formatted(project.scratch)));

        assertThat(project.scratch.resolve("ran")).doesNotExist();
    }

    @Test
    void hooksInGitsConfigDoNotRun() {
        project.init();
        sh("""
                git config hook.mine.command "echo >> %s/ran; true"
                git config --add hook.mine.event post-index-change
                git config --add hook.mine.event reference-transaction
                git tag probe
                """.formatted(project.scratch));
        assumeTrue(attempt("rm ../ran").code() == 0, "this git has no hooks in its config");

        project.runPlan(command("touch a")).expect(0);
        project.troupe("apply").expect(0);
        project.troupe("gc", "latest").expect(0);

        assertThat(project.scratch.resolve("ran")).doesNotExist();
    }

    @Test
    void aHookThatSetupInstallsRunsForEachTasksGitAndNotForTroupes() {
        project.init("hook.sh", "#!/bin/sh\necho hooked\n");

        Result result = run("""
                setup:
                  run: test -z "$(git config core.hooksPath)" && install hook.sh .git/hooks/pre-commit
                  when: [hook.sh]
                tasks:
                - {id: a, run: git commit -q --allow-empty -m A 2> a}
                - {id: b, needs: a, run: git commit -q --allow-empty -m B 2> b}
                """, "--parallel", "1").expect(0);

        assertThat(project.landed(result, "a") + project.landed(result, "b")).isEqualTo("hooked\nhooked\n");
    }

    @Test
    void withNoSandboxAMissingNeighbourIsExplained() {
        project.init().put("../lib/a.txt", "a\n");

        Result result = run(command("cat ../lib/a.txt")).expect(1);

        assertThat(result.task("work").toString()).contains("../lib is missing", project.scratch + "/lib");
    }
}
