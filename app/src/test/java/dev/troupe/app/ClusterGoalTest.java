package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeReply;
import org.junit.jupiter.api.Test;

class ClusterGoalTest extends ProjectTest {
    @Test
    void aNodeStartsFromThePlannersChangesWithItsFilesQuotedAndTheReviewStaysLocal() throws Exception {
        String plan = """
                {"keep_changes": true, "guide": "Be brief.",
                 "tasks": [{"id": "t", "each": {"glob": ["a.txt"]}, "prompt": "Finish it."}]}""";
        project.init("a.txt", "old\n")
                .serve()
                .on(
                        "planner",
                        call("write", "path", "a.txt", "content", "half\n"),
                        FakeReply.rawCall("submit_plan", plan))
                .on("t.1", call("edit", "path", "a.txt", "old", "half", "new", "whole"), say("Changed it."));
        Cluster cluster = new Cluster(project);
        Cluster.Worker node = cluster.node("north");

        Project.Result run = project.troupe(cluster.goal("Make it whole", node)).expect(0);

        assertThat(project.landed(run, "a.txt")).isEqualTo("whole\n");
        assertThat(project.model.of("t.1").get(0).text()).contains("Be brief.", "## a.txt\n```\nhalf\n```");
        assertThat(run.json().at("/review/finished").asBoolean()).isTrue();
        assertThat(project.journal("--kind", "agent.placed"))
                .extracting(entry -> entry.path("agent").asText())
                .containsExactly("t.1");
    }
}
