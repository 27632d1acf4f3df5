package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.Project.Result;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Setup, copy, the time limit of commands, and the tree that verify sees. */
class ProvisionTest extends CheckoutFixture {
    @Test
    void setupRunsAgainAfterAMoveOrOnlyWhenItsFilesDiffer() {
        project.init("deps.txt", "1\n", ".gitignore", "deps/\n");
        String plan = """
                setup: {run: 'mkdir -p deps; cat deps.txt >> deps/log'%s}
                tasks:
                - {id: a, run: touch a}
                - {id: b, needs: a, run: echo 2 > deps.txt}
                - {id: c, needs: b, run: cp deps/log log}
                """;

        assertThat(project.landed(run(plan.formatted(""), "--parallel", "1").expect(0), "log"))
                .isEqualTo("1\n1\n2\n");
        assertThat(project.landed(
                        run(plan.formatted(", when: [deps.txt]"), "--parallel", "1")
                                .expect(0),
                        "log"))
                .isEqualTo("2\n");
    }

    @Test
    void aFailedSetupFailsTheTaskAndSaysWhy() {
        project.init();

        Result result = run("setup: echo no such package; exit 7\n" + command("touch a"))
                .expect(1);

        assertThat(result.task("work").path("reason").asText()).contains("setup", "7", "no such package");
        assertThat(project.changed(result)).isEmpty();
    }

    @Test
    void whatSetupAndCopyBringNeverLandsWhateverBecomesOfTheIgnoreRules() {
        project.init(".gitignore", "deps/\n.env\n", "lock", "1\n").put(".env", "secret\n");

        Result result = run("""
                setup: mkdir -p deps gen; touch deps/lib gen/made; echo 2 > lock; git add -A
                copy: .env
                tasks:
                - {id: beside, run: 'touch gen/mine; git add -A'}
                - {id: forced, run: git add -f .env}
                - {id: open, run: 'echo "!*" > .gitignore; git add -A'}
                - {id: after, needs: open, run: 'test -f deps/lib && cat .env && touch after'}
                """, "--parallel", "1").expect(1);

        assertThat(result.statuses())
                .isEqualTo(Map.of("beside", "done", "forced", "failed", "open", "done", "after", "done"));
        assertThat(project.changed(result)).containsExactly(".gitignore", "after", "gen/mine");
    }

    @ParameterizedTest
    @ValueSource(ints = {1000, 1001})
    void aTasksFilesLandAmongAnyNumberOfOutputsOfSetup(int count) {
        project.init();

        Result result = run("setup: mkdir -p gen; cd gen; touch $(seq " + count + ")\n"
                        + command("touch a gen/mine; chmod u+w gen/8; echo edit > gen/7"))
                .expect(0);

        assertThat(project.changed(result)).containsExactly("a", "gen/7", "gen/mine");
    }

    @Test
    void anAgentsStashOutlivesACleanAndASecondSetup() {
        project.init(".gitignore", "deps\n.env\n", "a.txt", "a\n").put(".env", "x\n");
        project.serve()
                .on(
                        "work",
                        bash("echo mine > a.txt; git stash -q; git clean -fdxq"),
                        bash("test -f deps && test -f .env && git stash pop -q"));

        Result result = run("setup: touch deps\ncopy: .env\ntasks: {id: work, prompt: Work.}")
                .expect(0);

        assertThat(project.landed(result, "a.txt")).isEqualTo("mine\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "on"})
    void copyTakesFoldersAndTheIgnoredPartOfATrackedOne(String mode) {
        sandbox(mode);
        project.init(".gitignore", "*.local\ncache/\n", "conf/app", "committed\n");
        project.put("conf/app", "edited\n", "conf/db.local", "db\n", "cache/deep/x", "x\n");

        Result result = run("copy: [conf, cache/]\n"
                        + command("cat conf/app conf/db.local cache/deep/x > seen; echo y > cache/deep/x"))
                .expect(0);

        assertThat(project.changed(result)).containsExactly("seen");
        assertThat(project.landed(result, "seen")).isEqualTo("committed\ndb\nx\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing", "../repo", ".git"})
    void aPathThatCannotBeCopiedIsRefusedAtTheStart(String path) {
        project.init();

        assertThat(run(command("true"), "--copy", path).expect(2).err()).contains(path);
    }

    @Test
    void commandTimeStopsATasksCommandAndVerify() {
        project.init();

        Result result = run("""
                verify: test ! -e a || sleep 200
                tasks: [{id: slow, run: 'touch b; sleep 200'}, {id: quick, run: touch a}]
                """, "--command-time", "2s").expect(1);

        assertThat(result.task("slow").path("reason").asText()).contains("--command-time");
        assertThat(result.json().path("verified").asBoolean(true)).isFalse();
        assertThat(project.changed(result)).containsExactly("a");
    }

    @Test
    void verifySeesNoIgnoredFileThatATaskOrAnEarlierVerifyLeft() {
        project.init(".gitignore", "*.o\n").put("copied.o", "");

        Result result = run(
                        "setup: touch made.o\ncopy: copied.o\nverify: test \"$(echo *.o)\" = 'copied.o made.o' && touch verify.o\n"
                                + command("touch stale.o a"),
                        "--parallel",
                        "1")
                .expect(0);

        assertThat(result.json().path("verified").asBoolean()).isTrue();
    }
}
