package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.error;
import static dev.troupe.agent.model.FakeReply.once;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole runs against what local servers and weak models do. The errors are llama.cpp's own words. */
class LocalServerTest extends ProjectTest {
    private static final String PLAN = "tasks: {id: work, prompt: Work.}";
    private static final String WRITE =
            "{\"name\": \"write\", \"arguments\": {\"path\": \"a.txt\", \"content\": \"a\"}}";

    @ParameterizedTest
    @ValueSource(strings = {"compatible", "anthropic", "openai"})
    void aBotchedCallGoesBackAndAWrittenOneRuns(String provider) {
        FakeModelServer model = project.init().serve(provider);
        model.on("work", say("<tool_call>{\"name\": write}</tool_call>"), say("<tool_call>" + WRITE + "</tool_call>"));
        assertThat(project.changed(project.runPlan(PLAN).expect(0))).containsExactly("a.txt");
        assertThat(model.of("work").get(1).news()).contains("Nothing was run");
    }

    @Test
    void aPlanWrittenAsTextWithItsTasksInAStringIsRead() {
        project.init().serve().on("planner", say("""
                        {"name": "submit_plan", "arguments": {"tasks": "[{\\"id\\": \\"a\\", \\"run\\": \\"touch a.txt\\"}]",
                        "verify": "[ -f a.txt ]"}}"""));
        assertThat(project.troupe("run", "Add a.txt", "--json")
                        .expect(0)
                        .json()
                        .path("verified")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void aPlannerThatCannotPlanIsShownAPlanAndTheUserAWayOn() {
        FakeModelServer model = project.init().serve().on("planner", call("submit_plan", "steps", "Do it."));
        assertThat(project.troupe("run", "Add a.txt", "--json").expect(1).text("reason"))
                .contains("--planner-model", "--plan.");
        assertThat(model.of("planner").get(1).news()).contains("The smallest plan:");
    }

    @Test
    void aRunThatChangesNothingIsStillVerified() {
        project.init().serve();
        project.runPlan(PLAN, "--verify", "test -f a.txt", "--repairs", "0").expect(1);
    }

    @Test
    void aServerThatIsLoadingIsWaitedFor() {
        project.init().serve().on("work", once(error(503, "unavailable_error", "Loading model"), say("Done.")));
        project.runPlan(PLAN).expect(0);
    }

    @Test
    void aServerWithoutJinjaPausesTheRunAtOnce() {
        FakeModelServer model = project.init().serve();
        model.on("work", error(500, "server_error", "tools param requires --jinja flag"));
        assertThat(project.runPlan(PLAN).expect(3).text("reason")).contains("--jinja");
        assertThat(model.requests()).hasSize(1);
    }

    @Test
    void aWindowSmallerThanThePrefixFailsWithItsCure() {
        FakeModelServer model = project.init().serve();
        String overflow = "request (1400 tokens) exceeds the available context size (1024 tokens), try increasing it";
        model.on("work", error(400, "exceed_context_size_error", overflow));
        assertThat(project.runPlan(PLAN).expect(1).task("work").path("reason").asText())
                .contains("window of 1,024", "llama-server -c");
        assertThat(model.requests()).hasSize(1);
    }
}
