package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.app.Project.Result;
import dev.troupe.app.service.Spawner;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verify's tests, compared with the base's. A test is a file in tests/ that holds a shell condition, or the word skip. */
class TestReportsTest extends ProjectTest {
    static final String RUNNER = """
            failed=0; mkdir -p out
            { echo '<testsuite>'
              for t in tests/*; do
                if grep -qx skip $t; then body='<skipped/>'; elif sh $t; then body=; else body='<failure message="it does not hold"/>'; failed=1; fi
                echo "<testcase classname='suite' name='${t#tests/}'>$body</testcase>"
              done
              echo '</testsuite>'; } > "${1:-out/TEST-suite.xml}"
            exit $failed
            """;

    @BeforeEach
    void suite() {
        project.init(
                ".gitignore",
                "out/\n",
                "test.sh",
                RUNNER,
                "value.txt",
                "good\n",
                "tests/alpha",
                "grep -q good value.txt\n",
                "tests/beta",
                "true\n");
    }

    private Result run(String verify, String task, String... flags) {
        ObjectNode plan = Json.object().put("verify", verify);
        plan.putArray("tasks").addObject().put("id", "work").put("run", task);
        return project.runPlan(plan.toString(), flags);
    }

    private Result followHint(Result result, String holding) {
        return project.troupe((result.err()
                                .lines()
                                .dropWhile(line -> !line.equals("Next:"))
                                .filter(line -> line.contains(holding))
                                .findFirst()
                                .orElseThrow()
                                .strip()
                                .split(" {2,}")[0]
                                .substring("troupe ".length())
                        + " --json")
                .split(" "));
    }

    @Test
    void aRunnerThatStopsAtAKnownFailureIsNotExcused() {
        project.commit("tests/broken", "false\n");

        Result result = run("sh test.sh out/TEST-suite.xml --fail-fast", "touch new.txt", "--allow", "known-failures")
                .expect(1);

        assertThat(result.text("reason")).contains("does not stop at a failure");
    }

    @Test
    void aNewFailureIsRedWhateverTheExitCodeAndIsShownEverywhere() {
        FakeModelServer model = project.serve();
        Result result = run("sh test.sh \"$TROUPE_REPORTS/r.xml\" || true", "echo bad > value.txt", "--repairs", "1")
                .expect(1);

        JsonNode expected = Json.parse("""
                {"base": {"passed": 2, "failed": 0, "skipped": 0}, "result": {"passed": 1, "failed": 1, "skipped": 0},
                 "new_failures": ["suite.alpha"], "known_failures": [], "lost": []}""");
        assertThat(result.json().path("tests")).isEqualTo(expected);
        assertThat(result.json().at("/checks/0/passed").asBoolean(true)).isFalse();
        assertThat(List.of(
                        result.err(),
                        project.troupe("status").out(),
                        model.of("repair.1").get(0).text()))
                .allMatch(text -> text.contains("New failure: suite.alpha: it does not hold"));
        assertThat(Json.parse(project.troupe("sql", "select tests from runs", "--json")
                        .json()
                        .at("/0/tests")
                        .asText()))
                .isEqualTo(expected);
        assertThat(result.text("summary")).startsWith("1 of 1 task done.");
    }

    @Test
    void aSkippedTestIsLostUntilTheUserAllowsIt() {
        Result result = run("sh test.sh", "echo skip > tests/alpha").expect(1);
        assertThat(result.json().at("/tests/lost").toString()).isEqualTo("[\"suite.alpha\"]");

        Result allowed = followHint(result, "--allow").expect(0);

        assertThat(allowed.json().path("warnings").toString()).contains("fewer tests", "suite.alpha");
    }

    @Test
    void aKnownFailureCostsNoRepairAndCanBeAllowed() {
        FakeModelServer model = project.commit("tests/broken", "false\n").serve();
        Result result = run("cd . && sh test.sh", "touch new.txt").expect(1);
        assertThat(result.err())
                .containsSubsequence("is red on the base", "Failing: suite.broken", "is red on the result");

        Result allowed = followHint(result, "--allow known-failures").expect(0);

        assertThat(allowed.json().path("warnings").toString()).contains("suite.broken", "first red module");
        assertThat(allowed.json().at("/checks/0/passed").asBoolean()).isTrue();
        assertThat(allowed.err()).contains("verify passed with known failures on the result");
        assertThat(project.troupe("status").out()).contains("passed with known failures (exit 1): cd .");
        assertThat(project.troupe("report").out())
                .startsWith("**Verify passed with known failures.**")
                .contains("- Passed with known failures (red on the base): `cd .");
        assertThat(model.requests()).isEmpty();
    }

    @Test
    void aCommandThatIsExcusedOnTheBaseIsNotCalledGreenThere() {
        project.commit("tests/broken", "false\n");

        run("sh test.sh", "touch new.txt", "--allow", "known-failures").expect(0);

        assertThat(project.troupe("report").out()).contains("- Passed with known failures (red on the base)");
        assertThat(project.troupe("split", "--by", "folder").expect(0).out()).contains("passed with known failures");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sh test.sh && true", "sh test.sh\ntrue", "sh test.sh || true\nsleep 0.1\nfalse"})
    void aKnownFailureExcusesNoOtherStep(String verify) {
        project.commit("tests/broken", "false\n");

        assertThat(run(verify, "touch new.txt", "--allow", "known-failures")
                        .expect(1)
                        .text("reason"))
                .contains("last step");
    }

    @Test
    void aFlakyTestRunsOnceMoreAndIsAWarning() {
        Result result = run("sh test.sh", "echo 'test -f out/seen || { touch out/seen; false; }' > tests/beta")
                .expect(0);

        assertThat(result.json().path("warnings").toString()).contains("flaky: suite.beta");
    }

    @Test
    void onlyAReportThatVerifyWritesCounts() {
        project.commit("data/TEST-sample.xml", "<testsuite><testcase name='sample'><failure/></testcase></testsuite>");

        assertThat(run("mkdir out; cp data/* out/", "touch new.txt")
                        .expect(0)
                        .json()
                        .path("tests")
                        .isNull())
                .isTrue();
        assertThat(run("sh test.sh; cp out/* $TROUPE_REPORTS", "touch new.txt")
                        .json()
                        .at("/tests/result/passed")
                        .asInt())
                .isEqualTo(2);
        assertThat(run("sh test.sh", "sh test.sh TEST-suite.xml; sh test.sh; echo true > test.sh")
                        .expect(1)
                        .json()
                        .at("/tests/lost"))
                .hasSize(2);
    }

    @Test
    void aMalformedReportIsNamedAndItsTestsAreLost() {
        Result result = run("sh test.sh", "echo true > 'tests/a&b'").expect(1);

        assertThat(result.json().path("warnings").toString())
                .contains("out/TEST-suite.xml cannot be read", "in line 2");
    }

    @Test
    void anMcpClientsAllowanceWaitsForTheUser() throws Exception {
        project.environment.put("TROUPE_APPROVE", "ask");
        RunFolder run = new Spawner(Repository.find(project.repo, Map.copyOf(project.environment)), List.of())
                .planOfMcpClient(
                        Json.parse(
                                "{\"verify\": \"sh test.sh\", \"allow\": \"fewer-tests\", \"tasks\": [{\"id\": \"a\", \"run\": \"rm tests/beta\"}]}"));
        Project.await("its pause", () -> !run.isLive());

        assertThat(project.troupe("status", "--json")
                        .json()
                        .at("/approvals/0/command")
                        .asText())
                .isEqualTo("allow: fewer-tests");
    }
}
