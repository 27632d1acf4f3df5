package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.error;
import static dev.troupe.agent.model.FakeReply.hang;
import static dev.troupe.agent.model.FakeReply.once;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SteeringTest extends ProjectTest {
    @Test
    void anAgentThatWasAboutToReportHearsTheMessageFirstAndOnlyOnce() throws Exception {
        CompletableFuture<Void> told = new CompletableFuture<>();
        FakeModelServer model = project.init().serve();
        model.on(
                "work",
                FakeReply.from(
                        request -> told.thenApply(ignored -> say("Finished.")).join()),
                call("write", "path", "a.txt", "content", "a"));
        CompletableFuture<Project.Result> run = project.inBackground(project.plan("tasks: {id: work, prompt: Work.}"));
        Project.await("the first request", () -> !model.requests().isEmpty());

        project.troupe("tell", "latest", "work", "Also write a.txt.").expect(0);
        Project.await(
                "the message", () -> !project.journal("--kind", "user.told").isEmpty());
        told.complete(null);

        assertThat(project.changed(run.get().expect(0))).containsExactly("a.txt");
        assertThat(model.of("work").get(2).text()).containsOnlyOnce("Also write a.txt.");
    }

    @Test
    void aCancelledTaskKeepsItsWorkLandsNothingAndSkipsWhatNeedsIt() throws Exception {
        FakeModelServer model = project.init().serve();
        model.on("doomed", call("write", "path", "a.txt", "content", "a"), call("delegate", "prompt", "Look."));
        model.on("doomed/1", hang());
        CompletableFuture<Project.Result> run = project.inBackground(
                project.plan(
                        "tasks: [{id: doomed, prompt: Work.}, {id: next, needs: doomed, run: 'true'}, {id: other, run: touch b.txt}]"));
        Project.await("the delegate", () -> !model.of("doomed/1").isEmpty());

        project.troupe("cancel", "latest", "doomed").expect(0);

        Project.Result result = run.get().expect(1);
        assertThat(result.statuses()).isEqualTo(Map.of("doomed", "cancelled", "next", "skipped", "other", "done"));
        assertThat(project.changed(result)).containsExactly("b.txt");
        assertThat(project.git("show", result.task("doomed").path("work").asText() + ":a.txt"))
                .isEqualTo("a");
    }

    @Test
    void aCancelledRunStopsItsCommandsAndCanBeRetried() throws Exception {
        Path started = project.scratch.resolve("started");
        CompletableFuture<Project.Result> run = project.inBackground(project.init()
                .plan("tasks: {id: slow, run: 'test -e %s || { touch %s; sleep 200; }; touch a.txt'}"
                        .formatted(started, started)));
        Project.await("the command", () -> Files.exists(started));

        project.troupe("cancel", "latest").expect(0);

        assertThat(run.get().expect(1).text("status")).isEqualTo("cancelled");
        assertThat(project.troupe("cancel", "latest").expect(2).err()).contains("has ended");
        assertThat(project.changed(project.troupe("resume", "--retry", "--json").expect(0)))
                .containsExactly("a.txt");
    }

    @Test
    void aPausedRunCanBeToldAndCancelled() {
        FakeModelServer model = project.init().serve();
        model.on("work", request -> error(429, "insufficient_quota", "You exceeded your quota."));
        project.runPlan("tasks: {id: work, prompt: Work.}").expect(3);

        project.troupe("tell", "latest", "work", "Mind the tabs. " + Project.KEY)
                .expect(0);
        project.troupe("resume").expect(3);
        project.troupe("cancel", "latest").expect(0);

        assertThat(model.of("work").get(1).text()).contains("Mind the tabs.");
        assertThat(project.journal().toString()).doesNotContain(Project.KEY);
        assertThat(project.troupe("status", "--json").text("status")).isEqualTo("cancelled");
    }

    @Test
    void anUnknownTargetIsRefusedWithTheKnownOnes() {
        project.init().serve().on("work", once(error(401, "authentication_error", "Bad key."), say("Done.")));
        project.runPlan("tasks: {id: work, prompt: Work.}").expect(3);

        assertThat(project.troupe("tell", "latest", "wrok", "Hello.").expect(2).err())
                .contains("wrok", "These are: work");
        assertThat(project.troupe("cancel", "latest", "wrok").expect(2).err()).contains("wrok", "These are: work");
        assertThat(project.troupe("approve", "latest", "1234").expect(2).err()).contains("1234", "None does");
    }
}
