package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.error;
import static dev.troupe.agent.model.FakeReply.hang;
import static dev.troupe.agent.model.FakeReply.once;
import static dev.troupe.agent.model.FakeReply.say;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Providers that fail, budgets, approvals and keys. */
class SafetyTest extends ProjectTest {
    private static final String WORK = "tasks: {id: work, prompt: Go.}";

    @ParameterizedTest
    @ValueSource(strings = {"anthropic", "openai", "compatible"})
    void passingFaultsAreRetriedAndNoCallOfABrokenReplyRuns(String provider) {
        project.init()
                .serve(provider)
                .on(
                        "work",
                        once(
                                error(529, "overloaded_error", "Overloaded").withHeader("retry-after-ms", "10"),
                                call("glob", "pattern", "*")),
                        once(
                                call("write", "path", "dropped", "content", "x").dropped(),
                                call("write", "path", "whole", "content", "x")),
                        call("write", "path", "cut", "content", "half a fi").cut());

        assertThat(project.changed(project.runPlan(WORK).expect(0))).containsExactly("whole");
    }

    @Test
    void anEmptyAccountPausesEveryAgentWithNoRetry() {
        CyclicBarrier both = new CyclicBarrier(2);
        FakeModelServer model = project.init().serve();
        model.on(
                "work",
                once(
                        FakeReply.from(request ->
                                RunTest.meet(both, error(429, "insufficient_quota", "You exceeded your quota."))),
                        say("Done.")));
        model.on("slow", once(FakeReply.from(request -> RunTest.meet(both, hang())), say("Done.")));

        Project.Result paused = project.runPlan(
                        "tasks: [{id: work, prompt: Go.}, {id: slow, prompt: Go.}, {id: later, prompt: Go.}]",
                        "--parallel",
                        "2")
                .expect(3);

        assertThat(paused.text("reason")).contains("quota");
        assertThat(model.requests()).hasSize(2);
        project.troupe("resume").expect(0);
    }

    @Test
    void aLongOutagePausesTheRun() {
        project.init().serve().on("work", request -> error(503, "unavailable", "Down for repairs."));

        assertThat(project.runPlan(WORK, "--outage-time", "500ms").expect(3).text("reason"))
                .contains("The provider has failed for", "Down for repairs.");
    }

    @Test
    void parallelAgentsStopAtTheBudgetAndGoOnWhenItIsRaised() {
        FakeModelServer model = project.init().serve();
        model.on("t\\d", request -> request.step() < 6 ? call("glob", "pattern", request.step() + "*") : say("Done."));
        String plan = "tasks:\n"
                + IntStream.range(0, 6)
                        .mapToObj(n -> "- {id: t" + n + ", kind: investigate, prompt: Look.}\n")
                        .collect(joining());

        assertThat(project.runPlan(plan, "--parallel", "6", "--max-tokens", "25000")
                        .expect(3)
                        .text("reason"))
                .contains("--max-tokens");
        project.troupe("resume").expect(3);

        assertThat(model.billedInput() + model.billedOutput()).isBetween(15_000L, 25_000L);
        project.troupe("resume", "--max-tokens", "1000000").expect(0);
        assertThat(model.requests()).hasSize(6 * 7);
    }

    @Test
    void theRunsTimeStopsACommandAndCountsAcrossResumes() {
        project.init()
                .runPlan(
                        "tasks: {id: slow, run: 'test -e " + project.scratch + "/go || sleep 200'}", "--max-time", "1s")
                .expect(3);
        project.put("../go", "");

        assertThat(project.troupe("resume", "--json").expect(3).text("reason")).contains("--max-time");
        project.troupe("resume", "--max-time", "1h").expect(0);
    }

    @Test
    void withNoTerminalAnApprovalIsParkedAndKeepsItsId() {
        FakeModelServer model = project.init().serve();
        model.on("asks", call("bash", "command", "touch yes"), call("bash", "command", "touch no"));
        Project.Result paused = project.runPlan(
                        "tasks: [{id: asks, prompt: Go.}, {id: free, run: touch free}]",
                        "--approve",
                        "ask",
                        "--parallel",
                        "1")
                .expect(3);
        assertThat(paused.statuses()).containsEntry("free", "done");
        assertThat(project.troupe("resume", "--json").expect(3).json().path("approvals"))
                .isEqualTo(paused.json().path("approvals"));

        project.troupe("approve", "latest", paused.json().at("/approvals/0/id").asText())
                .expect(0);
        project.troupe(
                        "deny",
                        "latest",
                        project.troupe("resume", "--json")
                                .expect(3)
                                .json()
                                .at("/approvals/0/id")
                                .asText())
                .expect(0);

        assertThat(project.changed(project.troupe("resume", "--json").expect(0)))
                .containsExactly("free", "yes");
        assertThat(model.of("asks").get(2).news()).contains("denied");
    }

    @Test
    void onATerminalThePlanIsShownOnceAndEachCommandIsAsked() {
        FakeModelServer model = project.init().serve();
        model.on(
                "planner",
                RunTest.submit("{\"verify\": \"test -f b\", \"tasks\": [{\"id\": \"work\", \"prompt\": \"Go.\"}]}"));
        model.on(
                "work",
                call("bash", "command", "touch a"),
                call("bash", "command", "touch b"),
                call("bash", "command", "touch c"));

        Project.Result refused = project.typing("n\n", true, "run", "Go", "--approve", "ask", "--json")
                .expect(1);
        Project.Result run = project.typing("y\n\nn\na\n", true, "run", "Go", "--approve", "ask", "--json")
                .expect(0);

        assertThat(refused.text("status")).isEqualTo("cancelled");
        assertThat(run.err())
                .contains("verify: test -f b", "Budget: ")
                .containsOnlyOnce("Run this plan")
                .doesNotContain("    touch c");
        assertThat(project.changed(run)).containsExactly("b", "c");
    }

    @Test
    void commandsOfAPlannerOrARepositoryDoNotRunUnapprovedOutsideASandbox() {
        Path proof = project.scratch.resolve("ran");
        FakeModelServer model = project.init().serve();
        model.on(
                "planner",
                RunTest.submit("{\"tasks\": [{\"id\": \"a\", \"run\": \"touch " + proof + "\"}]}"),
                call("give_up", "reason", "No commands."));

        assertThat(project.troupe("run", "Go", "--approve", "ask", "--json")
                        .expect(3)
                        .json()
                        .at("/approvals/0/command")
                        .asText())
                .isEqualTo("touch " + proof);
        project.troupe("run", "Go", "--approve", "never").expect(1);
        project.commit(".troupe/config.yaml", "setup: touch " + proof);
        project.runPlan("tasks: {id: a, run: 'true'}", "--approve", "ask").expect(3);
        project.runPlan("tasks: {id: a, run: 'true'}", "--approve", "never").expect(2);

        assertThat(proof).doesNotExist();
        project.troupe("resume", "--approve", "auto").expect(0);
        assertThat(proof).exists();
    }

    @Test
    void theKeyReachesNoCommandPromptOrStoredFile() throws IOException {
        FakeModelServer model = project.init("AGENTS.md", "Key: " + Project.KEY, "leak.txt", Project.KEY)
                .serve("openai");
        project.environment.putAll(Map.of("DB_PASSWORD", "hunter2-hunter2", "NPM_TOKEN", "let-me-through"));
        model.on(
                "work",
                call("bash", "command", "env; cat leak.txt"),
                call("read", "path", "leak.txt"),
                call("grep", "pattern", "sk-"));

        project.runPlan("tasks: {id: work, prompt: Use " + Project.KEY + "}", "--env", "NPM_TOKEN")
                .expect(0);

        assertThat(model.of("work").get(3).text()).contains("let-me-through").doesNotContain(Project.KEY, "hunter2");
        assertThat(project.journal().toString()).doesNotContain(Project.KEY);
    }

    @Test
    void inTheSandboxACommandNeedsNoApprovalAndTheNetworkDoes() {
        project.environment.put("TROUPE_SANDBOX", "on");
        assumeTrue(project.troupe("doctor").code() == 0 || "true".equals(System.getenv("CI")), "needs a sandbox");
        FakeModelServer model = project.init().serve();
        model.on(
                "work",
                call("bash", "command", "git update-ref -d refs/heads/main; touch inside; git status --short"),
                call("bash", "command", "true", "network", true));

        Project.Result run = project.runPlan(WORK, "--approve", "never").expect(0);

        assertThat(model.of("work").get(1).news()).contains("?? inside");
        assertThat(model.of("work").get(2).news()).contains("allows no network");
        assertThat(project.changed(run)).containsExactly("inside");
        assertThat(project.git("status", "--porcelain", "--branch")).isEqualTo("## main");
    }

    @Test
    void aResumeGivesAnAgentThatIsUnderWayItsNewLimits() {
        FakeModelServer model = project.init().serve();
        FakeReply quota = error(429, "insufficient_quota", "You exceeded your quota.");
        model.on(
                "work",
                call("glob", "pattern", "1*"),
                once(quota, call("glob", "pattern", "2*")),
                call("glob", "pattern", "3*"),
                once(quota, say("Out of steps.")));
        project.runPlan(WORK, "--agent-steps", "2").expect(3);

        project.troupe("resume", "--agent-steps", "50").expect(3);
        Project.Result run =
                project.troupe("resume", "--agent-steps", "3", "--json").expect(1);

        assertThat(run.task("work").path("reason").asText()).isEqualTo("It reached its limit of 3 steps.");
    }
}
