package dev.troupe.app.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.Project.Result;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Nothing that a person changes in a stopped run's plan is passed over in silence. */
class MendedPlanTest extends ServedTest {
    /** No test passes, so no allowance can excuse the one that fails on the base too. */
    static final String KNOWN_FAILURE = """
            verify: |
              echo '<testsuite><testcase classname="c" name="old"><failure/></testcase></testsuite>' > "$TROUPE_REPORTS/a.xml"; exit 1
            """;

    private static final String TASK = "tasks: {id: a, run: touch a.txt}";

    private Result mend(String plan) throws IOException {
        return project.troupe(
                "resume",
                "--json",
                "--plan",
                Files.writeString(project.scratch.resolve("mended.yaml"), plan).toString());
    }

    private Served.Answer retry(String plan, String verify) {
        Map<String, ?> body = Map.of("retry", true, "plan", plan, "options", Map.of("verify", List.of(verify)));
        return api.post("/runs/latest/resume", Json.MAPPER.valueToTree(body).toString());
    }

    @Test
    void aVerifyCommandThatWouldNotRunIsRefusedByName() throws Exception {
        project.runPlan("verify: [test -f typo]\n" + TASK, "--repairs", "0").expect(1);
        String more = "verify: [test -f typo, test -f more]\n" + TASK;

        assertThat(retry(more, "test -f a.txt").error(400)).contains("'test -f more'");
        retry("verify: [test -f typo]\n" + TASK, "test -f a.txt").ok();
        api.awaitStatus("succeeded");

        assertThat(mend(more).expect(2).err()).contains("'test -f more' would not run");
    }

    @Test
    void aChangeToADoneTaskIsWarnedOfUntilItIsRedone() throws IOException {
        project.runPlan("tasks: [{id: a, run: echo WRONG > a.txt}, {id: b, needs: a, run: 'false'}]")
                .expect(1);

        Result mended = mend("tasks: [{id: a, run: echo RIGHT > a.txt}, {id: b, needs: a, run: touch b}]")
                .expect(0);
        assertThat(mended.json().path("warnings").toString()).contains("task 'a' after it was done", "troupe redo");
        assertThat(api.get("/runs/latest/plan")
                        .ok()
                        .at("/plan/tasks/0/ran/yaml")
                        .asText())
                .contains("WRONG")
                .doesNotContain("goal");

        Result redone = project.troupe("redo", "latest", "a", "--json").expect(0);
        assertThat(project.landed(redone, "a.txt")).contains("RIGHT");
        assertThat(redone.json().path("warnings").toString()).doesNotContain("after it was done");
        assertThat(api.get("/runs/latest/plan").ok().at("/plan/tasks/0/ran").isNull())
                .isTrue();
    }

    @Test
    void aRedoneShardTakesTheNewCommandAndARedoneTaskItsNewFiles() throws IOException {
        project.commit("1.py", "", "2.py", "", "3.md", "");
        String plan = "tasks: {id: t, each: {glob: '%s', per: 1}, run: 'echo %s > \"$1\"'}";
        project.runPlan(plan.formatted("*.py", "old")).expect(0);
        mend(plan.formatted("*.md", "new")).expect(0);

        Result shard = project.troupe("redo", "latest", "t.1", "--json").expect(0);
        assertThat(project.landed(shard, "1.py")).contains("new");
        assertThat(project.landed(shard, "2.py")).contains("old");
        assertThat(shard.json().path("warnings").toString()).contains("after it was done");

        Result whole = project.troupe("redo", "latest", "t", "--json").expect(0);
        assertThat(project.changed(whole)).contains("3.md").doesNotContain("1.py", "2.py");
        assertThat(whole.json().path("warnings").toString()).doesNotContain("after it was done");
    }

    @Test
    void knownFailuresThatCannotBeExcusedLeadToAnotherVerify() {
        assertThat(project.runPlan(KNOWN_FAILURE + TASK).expect(1).err())
                .contains("--verify COMMAND", "although verify is red");
        assertThat(Served.column(api.get("/runs/latest/overview").ok().path("next"), "kind"))
                .startsWith("change_verify");

        project.troupe("resume", "--verify", "test -f a.txt").expect(0);
    }

    @Test
    void namesThatAreNotUtf8AreCountedApart() {
        Result run = project.runPlan("tasks:\n  id: odd\n  run: touch $'bad\\xff' $'bad\\xfe'\n")
                .expect(0);

        assertThat(run.text("summary")).contains("2 files changed");
        assertThat(api.get("/runs/latest/overview").ok().path("summary").asText())
                .contains("2 files changed");
        assertThat(project.troupe("report").expect(0).out()).contains("2 files changed");
    }
}
