package dev.troupe.app.web;

import static dev.troupe.agent.model.FakeReply.call;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.FakeReply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunActionsApiTest extends ServedTest {
    @Test
    void aSubmittedPlanIsAnsweredAtOnceAndItsStreamFollowsItToTheEnd() {
        CompletableFuture<Void> followed = new CompletableFuture<>();
        model.on(
                "work",
                FakeReply.from(request -> followed.thenApply(ignored -> call("write", "path", "a.txt", "content", "a"))
                        .join()));
        project.put("README.md", "Not committed.\n");

        JsonNode run = api.post("/runs", "{\"plan\": {\"tasks\": [{\"id\": \"work\", \"prompt\": \"Work.\"}]}}")
                .ok();
        Stream<String> stream = api.events("0").body();
        followed.complete(null);
        List<String> ids = stream.filter(line -> line.startsWith("id: ")).toList();

        assertThat(run.path("status").asText()).isEqualTo("running");
        assertThat(run.path("notices").toString()).contains("--include-dirty");
        assertThat(ids)
                .isEqualTo(project.journal().stream()
                        .map(event -> "id: " + event.path("seq"))
                        .toList());
        assertThat(Served.column(api.get("/runs").ok(), "status")).containsExactly("succeeded");
        assertThat(project.changed(project.troupe("status", "--json"))).containsExactly("a.txt");
    }

    @Test
    void aPlanThatIsRefusedStartsNoRun() {
        assertThat(api.post("/runs", "plan", "tasks: {id: a, run: 'true', needs: b}")
                        .error(400))
                .contains("'b'");
        assertThat(api.get("/runs").ok()).isEmpty();
    }

    @Test
    void aPausedRunIsSteeredAndRefusesWhatItCannotDo() {
        model.on("work", call("bash", "command", "touch a.txt"));
        project.runPlan("tasks: {id: work, prompt: Work.}", "--approve", "ask").expect(3);
        String id = api.get("/runs/latest/overview").ok().at("/approvals/0/id").asText();

        assertThat(api.get("/runs/latest/agents").ok().at("/agents/0/waiting").asBoolean())
                .isTrue();
        assertThat(api.post("/runs/latest/approve", "id", "0000").error(400)).contains(id);
        assertThat(api.post("/runs/latest/tell", "agent", "work").error(400)).contains("text");
        assertThat(api.post("/runs/latest/cancel", "task", "wrok").error(400)).contains("These are: work");
        assertThat(api.post("/runs/latest/cancel", "tsak", "work").error(400)).contains("unknown key");
        assertThat(api.post("/runs/latest/resume", "retry", "maybe").error(400)).contains("true or false");
        assertThat(api.post("/runs/latest/deny", "id", id).ok().path("approvals"))
                .isEmpty();
        assertThat(api.post("/runs/latest/cancel", "").ok().path("status").asText())
                .isEqualTo("cancelled");
        assertThat(api.post("/runs/latest/cancel", "").error(400)).contains("has ended");
    }
}
