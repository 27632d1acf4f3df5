package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.error;
import static dev.troupe.agent.model.FakeReply.once;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Investigations, and the commands that read a run. */
class InspectingTest extends ProjectTest {
    @Test
    void anInvestigationSeesUncommittedFilesChangesNothingAndHasItsCitationsChecked() {
        FakeModelServer model = project.init("src/a b.py", "one\n", "src/cart.py", "1\n2\n3\n", "Makefile", "all:\n")
                .put("new.py", "UNCOMMITTED = 1\n")
                .serve();
        model.on("q1", call("read", "path", "new.py"), say("It is in new.py."));
        model.on(
                "q2",
                call("bash", "command", "rm src/cart.py"),
                call("write", "path", "x", "content", "x"),
                say("Used by the cart."));
        model.on(
                "answer",
                say(
                        "See new.py:1, `src/a b.py:1`, (./src/cart.py:2-3), cart.py:4, Makefile:1 and ghost.py:9. At 10:30 on http://localhost:8080 or example.com:443."));

        Project.Result run = project.troupe("investigate", "Where is it?", "Who uses it?", "--json")
                .expect(0);

        assertThat(model.of("q1").get(1).news()).contains("UNCOMMITTED");
        assertThat(model.of("q2").get(2).news()).contains("read-only");
        assertThat(model.of("answer").get(0).text()).contains("It is in new.py.", "Used by the cart.");
        assertThat(run.json()
                        .path("citations")
                        .valueStream()
                        .map(cited ->
                                cited.path("path").asText() + ":" + cited.path("line") + " " + cited.path("valid")))
                .containsExactly(
                        "new.py:1 true",
                        "src/a b.py:1 true",
                        "src/cart.py:2 true",
                        "src/cart.py:4 false",
                        "Makefile:1 true",
                        "ghost.py:9 false");
        assertThat(run.text("branch")).isNull();
        assertThat(project.git("status", "--porcelain")).isEqualTo("?? new.py");
    }

    @Test
    void oneQuestionIsSplitByThePlannerIntoReadOnlyTasks() {
        FakeModelServer model = project.init().serve();
        model.on(
                "planner",
                RunTest.submit(
                        "{\"verify\": \"false\", \"tasks\": [{\"id\": \"left\", \"kind\": \"edit\", \"prompt\": \"Look left.\"}]}"));
        model.on("answer", say("It is a small project (README.md:1)."));

        Project.Result run = project.troupe("investigate", "What is this?").expect(0);

        assertThat(model.of("left").get(0).tools()).doesNotContain("edit", "write");
        assertThat(run.out()).startsWith("It is a small project").contains("Checked 1 citation");
    }

    @Test
    void anotherProcessReadsALiveRunAndFollowsItToItsEnd() throws Exception {
        CompletableFuture<Void> release = new CompletableFuture<>();
        FakeModelServer model = project.init().serve();
        model.on(
                "slow",
                call("bash", "command", "echo mark-$((40+2))"),
                FakeReply.from(
                        request -> release.thenApply(ignored -> say("Done.")).join()));
        Process driver = project.start(project.plan("tasks: {id: slow, prompt: Go.}"));
        Project.await("the second step", () -> model.of("slow").size() == 2);

        String id = project.troupe("status", "--json").text("run");
        assertThat(project.troupe("status", id.substring(0, 4)).out()).contains("is running");
        assertThat(project.troupe("transcript", id, "slow").out()).contains("mark-42", "── system", "→ bash");
        assertThat(project.troupe("resume").expect(2).err()).contains("still running");
        CompletableFuture<Project.Result> followed = project.inBackground("journal", id, "--follow", "--json");
        CompletableFuture<Project.Result> watched = project.inBackground("status", id, "--watch");
        project.runPlan("tasks: {id: beside, run: touch a}").expect(0);
        release.complete(null);
        project.finish(driver).expect(0);

        List<JsonNode> whole = project.journal(id);
        assertThat(whole.stream().map(event -> event.path("seq").asLong()))
                .containsExactlyElementsOf(
                        LongStream.rangeClosed(1, whole.size()).boxed().toList());
        assertThat(followed.get().expect(0).out().lines().map(Json::parse)).containsExactlyElementsOf(whole);
        assertThat(watched.get().expect(0).out()).contains("succeeded");
        assertThat(project.troupe("runs", "--json")
                        .json()
                        .valueStream()
                        .map(run -> run.path("run").asText().equals(id) + " " + run.has("tasks")))
                .containsExactly("false false", "true false");
    }

    @Test
    void theJournalIsFilteredByAgentKindAndSeq() {
        project.init()
                .runPlan("tasks: [{id: a, run: touch a}, {id: b, run: touch b}]")
                .expect(0);

        assertThat(project.journal("--agent", "a", "--kind", "task"))
                .extracting(event -> event.path("kind").asText())
                .containsExactly("task.landed");
        assertThat(project.journal("--since", "3").get(0).path("seq").asInt()).isEqualTo(4);
        assertThat(project.journal("--since", "1h")).hasSameSizeAs(project.journal());
        assertThat(project.troupe("journal", "--kind", "tasks").expect(2).err()).contains("task.landed");
        assertThat(project.troupe("transcript", "latest", "c").expect(2).err()).contains("Its agents: a, b");
    }

    @Test
    void controlCharactersFromAModelNeverReachTheTerminal() {
        project.init().serve().on("loud", call("bash", "command", "echo \033[2J\r"), say("\033]0;title\007 \u009b31m"));

        Project.Result run = project.runPlan("tasks: {id: loud, prompt: Go.}").expect(0);

        for (String text : List.of(
                run.out(),
                run.err(),
                project.troupe("status").out(),
                project.troupe("journal").out(),
                project.troupe("transcript", "latest", "loud").out(),
                project.troupe("sql", "select report from tasks").out())) {
            assertThat(text).doesNotContainPattern("[\\x00-\\x08\\x0b-\\x1f\\x80-\\x9f]");
        }
        assertThat(run.task("loud").path("report").asText()).startsWith("\033]0;title\007 \u009b31m");
    }

    @Test
    void doctorReportsEachCheckAndAsksTheModelOnlyWhenTold() {
        FakeModelServer model = project.init().serve();
        model.on("doctor", once(call("glob", "pattern", "*.md"), error(401, "authentication_error", "Bad key.")));

        assertThat(project.troupe("doctor").expect(0).out()).contains("git version", "sandbox", "was not called");
        assertThat(model.requests()).isEmpty();
        assertThat(project.troupe("doctor", "--ask-model").expect(0).out()).contains("answered with a tool call");
        assertThat(project.troupe("doctor", "--ask-model").expect(2).out()).contains("problem", "Bad key.");
    }

    @Test
    void withNoAnswerTheReportsArePrinted() {
        FakeModelServer model = project.init().serve();
        model.on("q1", say("It is in the cart."));
        model.on("answer", error(400, "invalid_request_error", "No."));

        assertThat(project.troupe("investigate", "Where is it?", "Who uses it?")
                        .expect(1)
                        .out())
                .contains("no answer yet", "q1 (done):\n  It is in the cart.");
    }
}
