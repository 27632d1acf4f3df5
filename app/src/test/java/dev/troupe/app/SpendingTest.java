package dev.troupe.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.FakeRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Learnt commands, samples, dry runs, shards that fail alike, and the stronger model. */
class SpendingTest extends ProjectTest {
    private static final String CODEMOD = "sed -i 's/OldLog.write/Log.info/' \"$@\"";
    private static final FakeReply BY_HAND =
            FakeReply.call("bash", "command", "sed -i 's/OldLog[.a-z]*/Log.info/' \"$@\"");
    private static final String TASK =
            "tasks: {id: calls, each: {glob: '*.py', per: 1}, prompt: Use Log., check: sh check.sh \"$@\"";
    private static final String LEARN = TASK + ", learn: true, scope: ['*.sh']}";

    /** Eight files, of which the first is odd. The examples are the second, the fifth and the seventh. */
    private FakeModelServer prepare() {
        IntStream.range(1, 8).forEach(n -> project.put("m" + n + ".py", "OldLog.write(" + n + ")\n"));
        project.init("m0.py", "OldLog.odd(0)\n", "check.sh", "! grep OldLog \"$@\"\n");
        return project.serve();
    }

    private static FakeReply submit(String command) {
        return FakeReply.call("submit_command", "run", command);
    }

    private static List<String> shards(FakeModelServer model) {
        return model.requests().stream()
                .map(FakeRequest::agent)
                .filter(agent -> agent.matches("calls\\.\\d+"))
                .distinct()
                .toList();
    }

    @Test
    void theSummaryShowsOnlyTheStartOfALongCommand() {
        prepare().on("calls\\.\\d+", BY_HAND).on("calls.learn", submit(CODEMOD + "\n:".repeat(30) + "\n: the-end"));

        assertThat(project.runPlan(LEARN).expect(0).out()).contains("the-end");
        assertThat(project.troupe("status").out())
                .contains(CODEMOD, "17 more lines are in: troupe status")
                .doesNotContain("the-end");
    }

    @Test
    void aCommandThatChangesAStatementsDepthIsRefused() {
        FakeModelServer model = prepare()
                .on("calls\\.\\d+", BY_HAND)
                .on("calls.learn", submit(CODEMOD + "; perl -pi -e 's/^/ /' \"$@\""), submit(CODEMOD));

        project.runPlan(LEARN).expect(0);

        assertThat(model.of("calls.learn").get(1).news()).contains("got 1 file wrong");
    }

    @Test
    void onlyACommandThatRepeatsTheExamplesWithinTheirBoundsDoesTheOtherShards() {
        FakeModelServer model = prepare()
                .on("calls\\.\\d+", BY_HAND)
                .on(
                        "calls.learn",
                        submit(CODEMOD.replace("info", "warn")),
                        submit("true"),
                        submit(CODEMOD + "; echo true > check.sh"),
                        submit(CODEMOD.replace("info", "info ")));

        Project.Result result = project.runPlan(LEARN).expect(0);

        List<FakeRequest> learner = model.of("calls.learn");
        assertThat(learner.get(0).text()).contains("+Log.info(4)");
        assertThat(learner.get(1).news()).contains("+Log.warn(1)");
        assertThat(learner.get(2).news()).contains("0 of 3");
        assertThat(learner.get(3).news()).contains("may not change: check.sh");
        assertThat(shards(model)).containsExactlyInAnyOrder("calls.2", "calls.5", "calls.7", "calls.1");
        assertThat(project.landed(result, "m7.py")).isEqualTo("Log.info (7)\n");
        assertThat(result.json().at("/learnt/0/task").asText()).isEqualTo("calls");
        assertThat(project.troupe("status").out()).contains("s/OldLog.write/Log.info /");
    }

    @Test
    void withNoSandboxALearntCommandWaitsForApprovalAndSurvivesTheResume() {
        FakeModelServer model = prepare()
                .on(
                        "calls\\.\\d+",
                        request -> request.step() > 0
                                ? FakeReply.say("Done.")
                                : FakeReply.call(
                                        "edit",
                                        "path",
                                        "m" + (Integer.parseInt(request.agent().substring(6)) - 1) + ".py",
                                        "old",
                                        request.agent().equals("calls.1") ? "OldLog.odd" : "OldLog.write",
                                        "new",
                                        "Log.info"))
                .on("calls.learn", submit(CODEMOD));

        Project.Result paused = project.runPlan(LEARN, "--approve", "ask").expect(3);
        assertThat(paused.json().at("/approvals/0/command").asText()).isEqualTo(CODEMOD);
        project.troupe("approve", "latest", paused.json().at("/approvals/0/id").asText())
                .expect(0);

        assertThat(project.changed(project.troupe("resume", "--json").expect(0)))
                .hasSize(8);
        assertThat(shards(model)).hasSize(4);
    }

    @Test
    void inTheSandboxALearntCommandNeedsNoApprovalAndLacksTheNetworkThatTheCheckHas() throws IOException {
        FakeModelServer model = prepare().on("calls\\.\\d+", BY_HAND);
        project.environment.put("TROUPE_SANDBOX", "on");
        Path namespace = Path.of("/proc/self/ns/net");
        assumeTrue(Files.isSymbolicLink(namespace) && project.troupe("doctor").code() == 0, "needs bubblewrap");
        String online = "readlink " + namespace + " | grep -qF '" + Files.readSymbolicLink(namespace) + "'\n";
        project.commit("check.sh", "set -e\n" + online + "! grep OldLog \"$@\"\n");
        model.on("calls.learn", submit("! " + online + CODEMOD));

        project.runPlan(LEARN, "--approve", "ask").expect(0);

        assertThat(shards(model)).hasSize(4);
    }

    @Test
    void aRunThatIsKilledWhileItLearnsKeepsItsExamplesAndItsSample() throws Exception {
        FakeModelServer model = prepare()
                .on("calls\\.\\d+", BY_HAND)
                .on("calls.learn", FakeReply.once(FakeReply.hang(), submit(CODEMOD)));
        Process process = project.start(project.plan(LEARN, "--sample", "4"));
        Project.await("the agent that learns", () -> !model.of("calls.learn").isEmpty());
        process.destroyForcibly().waitFor();

        Project.Result sampled = project.troupe("resume", "--json").expect(3);

        assertThat(sampled.json().at("/estimate/shards").asInt()).isEqualTo(4);
        assertThat(sampled.json().at("/estimate/tokens").asInt()).isZero();
        assertThat(project.changed(project.troupe("resume", "--json").expect(0)))
                .hasSize(8);
        assertThat(shards(model)).hasSize(4);
    }

    @Test
    void onlyAProgramThatNoAgentCouldSupplyFailsACheckAtOnce() {
        FakeModelServer model = prepare().on(".*", FakeReply.call("bash", "command", "echo $$ > made-$RANDOM"));
        Map<String, String> checks = Map.of(
                "negated", "! grpe x m0.py",
                "piped", "grpe x m0.py | grep -q x",
                "absolute", "/no/such/program",
                "relative", "./unwritten.sh",
                "fallback", "grpe x m0.py || false");
        String tasks = checks.entrySet().stream()
                .map(check -> "{id: " + check.getKey() + ", prompt: Do., limits: {steps: 3}, check: '"
                        + check.getValue() + "'}")
                .collect(joining(", ", "tasks: [", "]"));

        project.runPlan(tasks).expect(1);

        assertThat(checks.keySet().stream().filter(task -> model.of(task).size() == 2))
                .containsExactlyInAnyOrder("negated", "piped", "absolute");
    }

    @Test
    void aDryRunCountsAndASampleEstimatesTheRest() {
        FakeModelServer model = prepare().on("calls\\.\\d+", BY_HAND);

        assertThat(project.runPlan(TASK + "}", "--dry-run").expect(0).json().path("tasks"))
                .hasToString("[{\"id\":\"calls\",\"shards\":8,\"files\":8}]");
        JsonNode estimate =
                project.runPlan(TASK + "}", "--sample", "2").expect(3).json().path("estimate");

        assertThat(shards(model)).containsExactlyInAnyOrder("calls.3", "calls.7");
        assertThat(estimate.path("shards").asInt()).isEqualTo(6);
        assertThat(estimate.path("tokens").asLong()).isEqualTo(3 * (model.billedInput() + model.billedOutput()));
        project.troupe("resume", "--sample", "1").expect(3);
        assertThat(shards(model)).hasSize(3);
        assertThat(project.troupe("resume", "--json")
                        .expect(0)
                        .json()
                        .path("estimate")
                        .isNull())
                .isTrue();
    }

    @Test
    void aTypoInACheckPausesTheRunAndItsWorkIsNotPaidForAgain() {
        FakeModelServer model = prepare().on("calls\\.\\d+", BY_HAND);
        String typo = TASK.replace("sh check", "hs check") + "}";

        Project.Result paused = project.runPlan(typo, "--parallel", "1", "--stronger-model", "compatible/strong")
                .expect(3);
        assertThat(paused.text("reason")).contains("5 shards of calls failed", "not found: hs");
        assertThat(model.requests()).hasSize(10);

        String[] resume = project.plan(TASK + "}");
        resume[0] = "resume";
        assertThat(project.changed(project.troupe(resume).expect(0))).hasSize(8);
        assertThat(model.requests()).hasSize(16);
    }

    @Test
    void aFailedTaskGetsOneTryOnTheStrongerModelWhileThoseThatNeedItWait() {
        FakeModelServer model = prepare()
                .on(
                        "hard",
                        request -> request.body().path("model").asText().equals("scripted")
                                ? FakeReply.call("give_up", "reason", "Too subtle.")
                                : request.step() > 0
                                        ? FakeReply.say("Done.")
                                        : FakeReply.call("bash", "command", "touch a"))
                .on("hopeless", FakeReply.call("give_up", "reason", "No."));

        Project.Result result = project.runPlan(
                        "tasks: [{id: hard, prompt: Do.}, {id: after, needs: hard, run: cp a b}, {id: hopeless, prompt: Do.}]",
                        "--stronger-model",
                        "compatible/strong")
                .expect(1);

        assertThat(project.changed(result)).containsExactly("a", "b");
        assertThat(model.of("hard").get(1).text()).contains("Too subtle.");
        assertThat(model.of("hopeless")).hasSize(2);
    }

    @Test
    void theApprovalOfAPlanShowsItsCountsAndTakesAnEdit() {
        Map<String, Object> task = Map.of("id", "calls", "each", Map.of("glob", "*.py", "per", 4), "run", CODEMOD);
        prepare().on("planner", FakeReply.call("submit_plan", "tasks", List.of(task)));
        project.environment.put("EDITOR", "sed -i -e 's/per: 4/per: 3/' -e s/info/edited/");

        Project.Result result = project.typing("e\ny\n", true, "run", "Use Log", "--approve", "ask", "--json")
                .expect(0);

        assertThat(result.err()).containsPattern("(?s)calls +2 +8.*Network: .*Budget: .*calls +3 +8");
        assertThat(project.landed(result, "m1.py")).isEqualTo("Log.edited(1)\n");
    }
}
