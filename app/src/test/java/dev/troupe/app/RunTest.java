package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.hang;
import static dev.troupe.agent.model.FakeReply.rawCall;
import static dev.troupe.agent.model.FakeReply.say;
import static dev.troupe.agent.model.FakeReply.together;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.FakeRequest;
import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From a goal or a plan to a verified branch. */
class RunTest extends ProjectTest {
    private static final String VERIFY =
            "! grep -w total *.sh && test \"$(cat prices.sh cart.sh bill.sh | sh)\" = \"$(printf '3\\n0')\"";
    private static final String TASKS = """
            tasks:
              - {id: define, prompt: Rename it., scope: prices.sh}
              - {id: cart, prompt: Follow., needs: define, scope: cart.sh}
              - {id: bill, prompt: Follow., needs: define, scope: bill.sh}
            """;

    private void library() {
        project.init(
                "AGENTS.md",
                "Never use tabs.\n",
                "prices.sh",
                "total() { echo $(($1 + $2)); }\n",
                "cart.sh",
                "total 1 2\n",
                "bill.sh",
                "total 0 0\n");
    }

    private static FakeReply rename(String path) {
        return call("edit", "path", path, "old", "total", "new", "subtotal");
    }

    static FakeReply submit(String json) {
        return rawCall("submit_plan", json);
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic", "openai", "compatible"})
    void aGoalBecomesAVerifiedBranchWithACommitForEachTask(String provider) {
        library();
        FakeModelServer model = project.serve(provider);
        model.on("planner", call("grep", "pattern", "total"), submit("""
                {"tasks": [{"id": "define", "prompt": "Rename it."}, {"id": "cart", "prompt": "Follow.", "needs": ["define"]},
                           {"id": "bill", "prompt": "Follow.", "needs": "define"}]}"""));
        model.on("define", rename("prices.sh"), say("It is now subtotal, with two arguments."));
        model.on("cart", call("read", "path", "prices.sh"), rename("cart.sh"));
        model.on("bill", rename("bill.sh"));

        Project.Result run = project.troupe("run", "Rename total", "--verify", VERIFY, "--json")
                .expect(0);

        assertThat(run.json().path("verified").asBoolean()).isTrue();
        assertThat(project.git(
                                "log",
                                "--format=%(trailers:key=Troupe-Task,valueonly,separator=)",
                                "HEAD.." + run.text("branch"))
                        .lines())
                .containsExactlyInAnyOrder("define", "cart", "bill");
        assertThat(project.git("status", "--porcelain", "--branch")).isEqualTo("## main");
        assertThat(model.of("planner").get(0).text()).contains("Branch: main", "Never use tabs.", "Rename total");
        assertThat(model.of("cart").get(0).text()).contains("with two arguments");
        assertThat(model.of("cart").get(0).system())
                .isEqualTo(model.of("bill").get(0).system());
        assertThat(model.of("cart").get(1).news()).contains("subtotal()");
        assertThat(model.of("cart").get(2).reasoningEchoed()).isEqualTo(2);
        assertThat(run.json().at("/usage/input_tokens").asLong()).isEqualTo(model.billedInput());
        assertThat(run.json().at("/usage/output_tokens").asLong()).isEqualTo(model.billedOutput());
        assertThat(run.json().at("/usage/cost_usd").isNull()).isTrue();
    }

    @Test
    void thePlannerMendsAnInvalidPlanAndCannotRaiseItsLimits() {
        FakeModelServer model = project.init().serve();
        model.on(
                "planner",
                say("I will plan now."),
                submit(
                        "{\"tasks\": [{\"id\": \"a\", \"prompt\": \"p\", \"needs\": \"b\"}, {\"id\": \"b\", \"prompt\": \"p\", \"needs\": \"a\"}]}"),
                submit("{\"tasks\": [{\"id\": \"a\", \"prompt\": \"p\", \"limits\": {\"steps\": 1000}}]}"));
        model.on("a", request -> call("glob", "pattern", request.step() + "*"));

        Project.Result run = project.troupe("run", "Go", "--agent-steps", "4", "--replans", "0", "--json")
                .expect(1);

        assertThat(model.of("planner").get(1).news()).contains("submit_plan");
        assertThat(model.of("planner").get(2).news()).contains("a -> b -> a");
        assertThat(run.task("a").path("limit").asText()).isEqualTo("steps");
        assertThat(model.of("a")).hasSize(5);
    }

    @Test
    void aPlannerThatGivesUpFailsTheRunWithItsReason() {
        project.init().serve().on("planner", call("give_up", "reason", "There is no such class."));

        Project.Result run = project.troupe("run", "Rename Ghost", "--json").expect(1);

        assertThat(run.text("reason")).contains("There is no such class.");
        assertThat(run.text("branch")).isNull();
    }

    @Test
    void aPlanIsWrittenForReviewAndNeverOverAnotherFile() throws IOException {
        project.init()
                .serve()
                .on(
                        "planner",
                        submit("{\"tasks\": [{\"id\": \"add\", \"run\": \"touch a.txt\", \"check\": \"! false\"}]}"));

        project.troupe("run", "Add a file", "--plan-only", "../plan.yaml", "--verify", "test -f a.txt")
                .expect(0);

        assertThat(project.git("branch", "--list", "troupe/*")).isEmpty();
        assertThat(project.troupe("run", "Again", "--plan-only", "../plan.yaml")
                        .expect(2)
                        .err())
                .contains("exists");
        assertThat(Files.readString(project.scratch.resolve("plan.yaml")))
                .contains("goal: Add a file", "verify: test -f a.txt");
        assertThat(project.troupe("run", "--plan", "../plan.yaml", "--json")
                        .expect(0)
                        .json()
                        .path("verified")
                        .asBoolean())
                .isTrue();
        assertThat(project.model.requests()).hasSize(1);
    }

    @Test
    void tasksRunSideBySideUpToTheLimit() {
        CyclicBarrier three = new CyclicBarrier(3);
        project.init().serve().on("t\\d", request -> meet(three, say("Met.")));

        project.runPlan(
                        "tasks:\n"
                                + IntStream.range(0, 6)
                                        .mapToObj(n -> "- {id: t" + n + ", kind: investigate, prompt: Look.}\n")
                                        .collect(joining()),
                        "--parallel",
                        "3")
                .expect(0);

        assertThat(project.model.maxInFlight()).isEqualTo(3);
    }

    static FakeReply meet(CyclicBarrier barrier, FakeReply reply) {
        try {
            barrier.await(60, TimeUnit.SECONDS);
            return reply;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void aFailingCheckGoesBackToItsAgentAndLeavesNothingBehind() {
        FakeModelServer model = project.init().serve();
        model.on("fix", say("All tests pass."), call("bash", "command", "touch ok.txt"));

        Project.Result run = project.runPlan(
                        "tasks: {id: fix, prompt: Fix., check: 'touch litter; test -f ok.txt || { echo no-$((6*7)); exit 1; }'}")
                .expect(0);

        assertThat(model.of("fix").get(1).news()).contains("no-42");
        assertThat(project.changed(run)).containsExactly("ok.txt");
    }

    @Test
    void aRedResultIsRepairedWithBothOutputsInHand() {
        library();
        FakeModelServer model = project.serve();
        model.on("define", rename("prices.sh"));
        model.on("cart", rename("cart.sh"));
        model.on("repair\\.2", rename("bill.sh"));

        Project.Result run = project.runPlan(TASKS, "--verify", VERIFY).expect(0);

        assertThat(model.of("repair.1").get(0).text())
                .contains("bill.sh:total 0 0", "cart.sh:total 1 2", "It failed there too");
        assertThat(run.statuses()).containsKeys("repair.1", "repair.2").doesNotContainKey("repair.3");
        assertThat(project.changed(run)).containsExactly("bill.sh", "cart.sh", "prices.sh");
    }

    @Test
    void aResultThatStaysRedFailsAndKeepsItsBranch() {
        library();
        project.serve().on("define", rename("prices.sh"));

        Project.Result run =
                project.runPlan(TASKS, "--verify", VERIFY, "--repairs", "1").expect(1);

        assertThat(run.json().path("verified").toString()).isEqualTo("false");
        assertThat(run.text("reason")).isEqualTo("Verify is red after 1 repair.");
        assertThat(project.changed(run)).containsExactly("prices.sh");
        assertThat(project.troupe("resume", "--json").expect(1).json()).isEqualTo(run.json());
    }

    @Test
    void eachLimitEndsItsOwnTaskAndKeepsItsWork() throws IOException {
        FakeModelServer model = project.init().serve();
        project.put("../config/troupe/config.yaml", "models: {compatible/scripted: {input: 10, output: 10}}");
        model.on(
                "steps|tokens|cost",
                request -> call("write", "path", request.agent() + request.step(), "content", "x"));
        model.on("stalled", hang());
        model.on("sleeping", call("bash", "command", "sleep 100"));

        Project.Result run = project.runPlan("""
                tasks:
                  - {id: steps, prompt: Go., limits: {steps: 2}}
                  - {id: tokens, prompt: Go., limits: {tokens: 8000}}
                  - {id: cost, prompt: Go., limits: {cost: 0.08}}
                  - {id: stalled, prompt: Go., limits: {time: 2s}}
                  - {id: sleeping, prompt: Go., limits: {time: 2s}}
                  - {id: after, prompt: Go., needs: steps}
                  - {id: fine, run: touch fine}
                """, "--parallel", "8").expect(1);

        assertThat(Stream.of("steps", "tokens", "cost", "stalled", "sleeping")
                        .map(id -> run.task(id).path("limit").asText()))
                .containsExactly("steps", "tokens", "cost", "time", "time");
        assertThat(run.statuses()).containsEntry("after", "skipped").containsEntry("fine", "done");
        assertThat(project.changed(run)).containsExactly("fine");
        assertThat(project.git(
                        "diff",
                        "--name-only",
                        "HEAD",
                        run.task("steps").path("work").asText()))
                .contains("steps0", "steps1")
                .doesNotContain("steps2");
        assertThat(model.of("tokens").stream().mapToLong(FakeRequest::tokens).sum())
                .isBetween(4000L, 8000L);
        assertThat(model.of("cost").stream().mapToLong(FakeRequest::tokens).sum())
                .isBetween(4000L, 8000L);
        assertThat(run.err()).contains("Left to do:", "troupe resume " + run.text("run") + " --retry");
    }

    @Test
    void scopeBindsTheEditorTheShellAndACommand() {
        FakeModelServer model =
                project.init("api/a", "a\n", "web/b", "b\n", "web/c", "c\n").serve();
        model.on(
                "api",
                call("edit", "path", "web/b", "old", "b", "new", "B"),
                call("bash", "command", "echo A > api/a; echo B > web/b; rm web/c; touch web/d"),
                call("bash", "command", "cat web/*"));

        Project.Result run = project.runPlan(
                        "tasks: [{id: api, prompt: Go., scope: api}, {id: stray, run: 'touch api/e web/e', scope: api}]")
                .expect(1);

        assertThat(model.of("api").get(1).news()).contains("outside your scope");
        assertThat(model.of("api").get(2).news()).contains("web/b, web/c, web/d");
        assertThat(model.of("api").get(3).news()).isEqualTo("b\nc");
        assertThat(run.task("stray").path("reason").asText()).contains("web/e");
        assertThat(project.changed(run)).containsExactly("api/a");
    }

    @Test
    void anEditLandsWithEveryOtherByteAsItWas() {
        project.init(
                "crlf.txt",
                "one\r\ntwo\r\n",
                "latin1.txt",
                "Köln 80\n".getBytes(ISO_8859_1),
                "wide.txt",
                "\uFEFFa=1\r\n".getBytes(UTF_16LE),
                "名前 é.txt",
                "你好\n");
        project.serve()
                .on(
                        "edit",
                        together(
                                call("edit", "path", "crlf.txt", "old", "one\ntwo", "new", "one\n$1\ntwo"),
                                call("edit", "path", "latin1.txt", "old", "80", "new", "81"),
                                call("edit", "path", "wide.txt", "old", "a=1", "new", "a=é"),
                                call(
                                        "edit",
                                        "path",
                                        project.repo.resolve("名前 é.txt").toString(),
                                        "old",
                                        "你好",
                                        "new",
                                        "🎭")));

        Project.Result run = project.runPlan("tasks: {id: edit, prompt: Go.}").expect(0);

        assertThat(project.landed(run, "crlf.txt")).isEqualTo("one\r\n$1\r\ntwo\r\n");
        assertThat(project.bytes(run, "latin1.txt")).isEqualTo("Köln 81\n".getBytes(ISO_8859_1));
        assertThat(project.bytes(run, "wide.txt")).isEqualTo("\uFEFFa=é\r\n".getBytes(UTF_16LE));
        assertThat(project.landed(run, "名前 é.txt")).isEqualTo("🎭\n");
    }

    @Test
    void aBadCallIsAnsweredAndTheAgentGoesOn() {
        FakeModelServer model =
                project.init().put("../outside.txt", "not-for-agents").serve();
        model.on(
                "clumsy",
                call("teleport"),
                call("read"),
                rawCall("write", "{\"path\": "),
                call("read", "path", project.scratch.resolve("outside.txt").toString()),
                call("write", "path", ".git/config", "content", "x"),
                call("write", "path", "a", "content", "a"));

        Project.Result run = project.runPlan("tasks: {id: clumsy, prompt: Go.}").expect(0);

        List<String> answers =
                model.of("clumsy").stream().map(FakeRequest::news).toList();
        assertThat(answers.get(1)).contains("no tool 'teleport'", "read, grep");
        assertThat(answers.get(2)).contains("'path' is missing", "A correct call");
        assertThat(answers.get(3)).contains("not a JSON object");
        assertThat(answers.get(4)).doesNotContain("not-for-agents");
        assertThat(project.changed(run)).containsExactly("a");
    }

    @Test
    void aPromptThatTurnsOutToBeNeededWaitsForAModel() {
        project.init();
        Project.Result paused = project.runPlan(
                        "tasks: [{id: hard, run: 'false', prompt: Do it.}, {id: easy, run: touch easy}]")
                .expect(3);
        assertThat(paused.text("reason")).contains("hard needs a model", "--model");
        assertThat(paused.statuses()).containsEntry("easy", "done");

        project.serve().on("hard", call("write", "path", "hard", "content", "x"));

        assertThat(project.changed(project.troupe("resume", "--json").expect(0)))
                .containsExactly("easy", "hard");
    }

    @Test
    void theDemoRunsWithNoModel() {
        String out = project.troupe("demo").expect(0).out();

        assertThat(out)
                .contains("succeeded", "passed: ./test.sh", "callers.3: Replace OldLog with Log", "troupe journal -C ");
        Folders.delete(Path.of(out.substring(out.lastIndexOf(" -C ") + 4).strip()));
    }

    @Test
    void aReplanMustDoSomethingAndMayNeedADoneShard() {
        FakeModelServer model = project.init("a.txt", "a", "b.txt", "b").serve();
        String first = "{\"id\": \"first\", \"run\": \"touch first\"}";
        model.on(
                "planner",
                submit(
                        "{\"tasks\": [" + first
                                + ", {\"id\": \"all\", \"each\": {\"glob\": \"*.txt\", \"per\": 1}, \"run\": \"grep -q a $1\"}]}"),
                submit("{\"tasks\": [" + first + "]}"),
                submit("{\"tasks\": [{\"id\": \"rest\", \"needs\": \"all.1\", \"prompt\": \"Do b.\"}]}"));

        model.on("rest", call("write", "path", "b.txt", "content", "a"));

        Project.Result run = project.troupe("run", "Go", "--json").expect(0);

        assertThat(model.of("planner").get(1).news()).contains("Done: all.1, first.");
        assertThat(model.of("planner").get(2).news()).contains("would drop the unfinished work");
        assertThat(run.statuses())
                .isEqualTo(Map.of("first", "done", "all.1", "done", "all.2", "cancelled", "rest", "done"));
        assertThat(run.task("all.2").path("reason").asText()).contains("A new plan replaced it.", "exited with 1");
    }
}
