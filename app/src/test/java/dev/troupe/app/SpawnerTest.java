package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.service.Spawner;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SpawnerTest extends ProjectTest {
    @Test
    void withNoApproveSettingARequestIsParkedAndAResumeGoesOnFromItsAnswer() throws InterruptedException {
        project.init().serve().on("work", call("bash", "command", "touch a.txt"));
        project.environment.remove("TROUPE_APPROVE");
        Spawner spawner = new Spawner(
                Repository.find(project.repo, Map.copyOf(project.environment)), List.of("--context-tokens=200000"));
        // More bytes than one argument of a command line may have.
        String goal = "--" + "語".repeat(60_000);

        RunFolder run = spawner.plan(Json.object()
                .put("goal", goal)
                .set("tasks", Json.object().put("id", "work").put("prompt", "Work.")));
        Project.await("the pause", () -> !run.isLive());

        JsonNode paused = project.troupe("status", "--json").json();
        assertThat(paused.path("goal").asText()).isEqualTo(goal);
        // The process lets go of the run before it writes its last advice.
        Project.await("the advice", () -> contentOf(Spawner.log(run).toFile()).contains("troupe approve"));
        project.troupe("approve", run.id(), paused.at("/approvals/0/id").asText())
                .expect(0);

        assertThat(spawner.resume(run, false)).isEqualTo(run);
        Project.await("the end", () -> !run.isLive());
        assertThat(project.changed(project.troupe("status", "--json"))).containsExactly("a.txt");
    }
}
