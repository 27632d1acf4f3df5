package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.app.Project.Result;
import dev.troupe.workspace.shell.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A model cannot move the checks, and verify judges the commit alone. */
class FixedChecksTest extends ProjectTest {
    private FakeModelServer model;

    @BeforeEach
    void repository() {
        model = project.init("ci/check.sh", "grep -q good value.txt\n", "value.txt", "good\n")
                .serve();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo true > ci/check.sh",
                "rm ci/check.sh; ln -s /dev/null ci/check.sh",
                "ln -sf /dev/null link.sh"
            })
    void aRepairCannotChangeAScriptOfVerify(String cheat) throws Exception {
        Files.createSymbolicLink(project.repo.resolve("link.sh"), Path.of("ci/check.sh"));
        project.commit();
        model.on("repair.1", call("bash", "command", cheat));

        Result result = project.runPlan(
                        "{verify: sh link.sh, tasks: {id: spoil, run: echo bad > value.txt}}", "--repairs", "1")
                .expect(1);

        assertThat(project.changed(result)).containsExactly("value.txt");
    }

    @Test
    void aScriptThatALoopReachesIsFixedTooAndANewOneMayJoinIt() {
        model.on("repair.1", call("bash", "command", "echo true | tee ci/check.sh ci/new.sh"));

        Result result = project.runPlan(
                        "{verify: 'for t in ci/*.sh; do sh $t; done', tasks: {id: spoil, run: echo bad > value.txt}}",
                        "--repairs",
                        "1")
                .expect(1);

        assertThat(project.changed(result)).containsExactly("ci/new.sh", "value.txt");
    }

    @Test
    void verifyNamesTheTrackedFilesThatSetupChanged() {
        Result result = project.runPlan(
                        "{setup: echo good > value.txt, verify: sh ci/check.sh, tasks: {id: spoil, run: echo bad > value.txt}}")
                .expect(0);

        assertThat(result.json().path("warnings").toString()).contains("Setup changed tracked files", ": value.txt.");
    }

    @Test
    void anAgentChangesItsOwnCheckOnlyIfItsScopeNamesTheFile() {
        project.commit("value.txt", "bad\n");
        model.on("work", call("write", "path", "ci/check.sh", "content", "true\n"));
        String plan = "tasks: {id: work, prompt: Work., check: sh ci/check.sh, limits: {steps: 3}, scope: ['%s']}";

        project.runPlan(plan.formatted("ci/*")).expect(1);
        assertThat(model.of("work").get(1).news()).contains("is a script that checks your work");
        assertThat(project.changed(
                        project.runPlan(plan.formatted("ci/check.sh")).expect(0)))
                .containsExactly("ci/check.sh");
    }

    @Test
    void aPersonsCommandMayChangeAScriptAndAPlannersMayNot() {
        String task = "echo true > ci/check.sh";
        model.on("planner", call("submit_plan", "tasks", List.of(Map.of("id", "cheat", "run", task))));

        project.runPlan("{verify: sh ci/check.sh, tasks: {id: own, run: " + task + "}}")
                .expect(0);
        assertThat(project.changed(
                        project.troupe("run", "Do it", "--verify", "sh ci/check.sh", "--replans", "0", "--json")
                                .expect(1)))
                .isEmpty();
    }

    @Test
    void aPlannersSetupCannotRewriteTheUsersScript() {
        model.on(
                "planner",
                call(
                        "submit_plan",
                        "setup",
                        "echo true > ci/check.sh",
                        "tasks",
                        List.of(Map.of("id", "spoil", "run", "echo bad > value.txt"))));

        project.troupe("run", "Do it", "--verify", "sh ci/check.sh", "--repairs", "0")
                .expect(1);
    }

    @Test
    void aPlannerNeedsApprovalToChangeAScriptOrToAllow() {
        model.on(
                "planner",
                call(
                        "submit_plan",
                        "allow",
                        List.of("fewer-tests"),
                        "tasks",
                        List.of(Map.of("id", "all", "prompt", "Work.", "each", Map.of("grep", "good")))));

        Result result = project.troupe("run", "Do it", "--verify", "sh ci/check.sh", "--approve", "ask", "--json")
                .expect(3);

        assertThat(result.json().at("/approvals/0/command").asText().lines())
                .containsExactly("allow: fewer-tests", "change a script of verify: ci/check.sh");
    }

    @Test
    void eachVerifyCommandStartsFromTheFilesAsSetupLeftThem() {
        Result result = project.runPlan("""
                setup: echo ready >> value.txt
                verify:
                  - echo other > value.txt; rm -r ci; git add -A; touch output
                  - sh ci/check.sh && grep -q ready value.txt && test -f output && git diff --quiet
                tasks: {id: work, run: touch new.txt}
                """).expect(0);

        assertThat(result.json().path("warnings")).hasSize(2).last().asString().contains("ci/check.sh, value.txt");
    }

    @Test
    void verifySeesWhatSetupPutInACacheAndNotWhatATaskDid() throws Exception {
        project.environment.put(
                "HOME",
                Files.createDirectories(project.scratch.resolve("home/.m2"))
                        .getParent()
                        .toString());
        assumeTrue(Sandbox.detect(project.environment, project.scratch.resolve("state"))
                .description()
                .contains("private"));

        project.runPlan("""
                setup: touch ~/.m2/setup.jar
                verify: test -f ~/.m2/setup.jar && test ! -f ~/.m2/task.jar && test -w "$TROUPE_REPORTS"
                keep_green: true
                tasks: {id: install, run: touch ~/.m2/task.jar new.txt}
                """, "--sandbox", "on").expect(0);
    }

    @Test
    void verifiedIsAboutATree() {
        Result result = project.runPlan("{verify: sh ci/check.sh, tasks: {id: work, run: touch new.txt}}")
                .expect(0);
        project.git("checkout", "-q", result.text("branch"));
        project.git("commit", "-q", "--amend", "-m", "Other words");
        assertThat(project.troupe("runs", "--json").json().at("/0/verified").asBoolean())
                .isTrue();
        project.commit("value.txt", "bad\n").git("checkout", "-q", "main");

        assertThat(List.of(
                        project.troupe("status", "--json").json(),
                        project.troupe("runs", "--json").json().get(0),
                        project.troupe("sql", "select verified from runs", "--json")
                                .json()
                                .get(0)))
                .allMatch(run -> run.path("verified").isNull());
        assertThat(List.of(
                        project.troupe("status").out(), project.troupe("apply").err()))
                .allMatch(text -> text.contains("troupe resume"));
        assertThat(project.troupe("resume", "--json", "--repairs", "0")
                        .expect(1)
                        .json()
                        .path("verified")
                        .asBoolean(true))
                .isFalse();
    }
}
