package dev.troupe.app.web;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlanApiTest extends ServedTest {
    private static final String RESUME = "/runs/latest/resume";

    private Served.Answer post(String path, Map<String, ?> body) {
        return api.post(path, Json.MAPPER.valueToTree(body).toString());
    }

    private JsonNode verify() {
        return api.get("/runs/latest/settings").ok().path("verify");
    }

    @Test
    void theVerifyOfTheServerAndOfTheUserOutlastAnEditOfThePlansOwn() throws InterruptedException {
        api.close();
        api = new Served(project, "--verify=echo server", "--max-time=1h");
        assertThat(api.get("/settings").ok().at("/limits/max-time").asText()).isEqualTo("1h");
        String plan =
                "{params: {name: null}, verify: echo old, tasks: {id: a, title: 'Add {{name}}', run: touch $name}}";
        Map<String, ?> options = Map.of("verify", List.of("echo user"), "max-time", "2h");
        post("/runs", Map.of("plan", plan, "plan_only", true, "options", options, "params", Map.of("name", "x.txt")))
                .ok();
        api.awaitStatus("planned");
        assertThat(verify()).map(JsonNode::asText).containsExactly("echo old", "echo user", "echo server");

        String text = api.get("/runs/latest/settings").ok().path("plan").asText();
        post(RESUME, Map.of("plan", text.replace("echo old", "echo new").replace("x.txt", "y.txt"), "plan_only", true))
                .ok();
        api.awaitStatus("planned");
        assertThat(verify()).map(JsonNode::asText).containsExactly("echo new", "echo user", "echo server");
        assertThat(api.get("/runs/latest/plan").ok().at("/settings/budget").asText())
                .startsWith("2h");

        post(RESUME, Map.of()).ok();
        api.awaitStatus("succeeded");
        assertThat(project.changed(project.troupe("status", "--json"))).containsExactly("y.txt");
        assertThat(post(RESUME, Map.of("plan_only", true)).error(400)).contains("has been started");
    }

    @Test
    void aRunThatPausedWhileItWasOnlyPlanningStillStopsAtItsPlan() throws InterruptedException {
        model.on(
                "planner",
                call("submit_plan", "verify", "true", "tasks", List.of(Map.of("id", "a", "run", "touch a"))));
        project.troupe("run", "Add a", "--plan-only", project.scratch + "/plan.yaml", "--max-tokens", "100")
                .expect(3);
        assertThat(api.get("/runs/latest/plan").ok().path("state").asText()).isEqualTo("none");

        post(RESUME, Map.of("options", Map.of("max-tokens", "1M"))).ok();

        api.awaitStatus("planned");
        assertThat(api.get("/runs/latest").ok().path("tasks")).isEmpty();
    }

    @Test
    void countsAreThoseOfADryRunButNoCommandRunsForThem() {
        project.commit("a.py", "", "b.py", "", "c.py", "");
        String marker = project.scratch + "/ran";
        String plan = """
                tasks:
                  - {id: all, run: 'true', each: {glob: '*.py', per: 2}}
                  - {id: listed, run: 'true', each: {from: 'touch %s'}}
                """.formatted(marker);
        project.runPlan(plan, "--plan-only", project.scratch + "/plan-only.yaml")
                .expect(0);

        JsonNode answer = api.get("/runs/latest/plan").ok();
        while (answer.path("counting").asBoolean()) {
            answer = api.get("/runs/latest/plan").ok();
        }

        assertThat(project.scratch.resolve("ran")).doesNotExist();
        assertThat(answer.at("/plan/tasks/1/uncounted").asText()).contains("each.from");
        JsonNode dry = project.runPlan(plan, "--dry-run").json().at("/tasks/0");
        assertThat(answer.at("/plan/tasks/0/shards")).isEqualTo(dry.path("shards"));
        assertThat(answer.at("/plan/tasks/0/files").asInt()).isEqualTo(3);
        assertThat(Served.column(api.get("/runs/latest/plan?offset=1").ok().at("/plan/tasks"), "id"))
                .containsExactly("listed");
    }

    @Test
    void aLimitThatIsTooLowAndAnOptionThatIsNotOfferedAreRefusedByName() {
        model.on("a|b", say("Done."));
        project.runPlan("tasks: [{id: a, prompt: Work.}, {id: b, prompt: Work.}]", "--max-agents", "1")
                .expect(3);

        assertThat(post(RESUME, Map.of("options", Map.of("max-agents", 1))).error(400))
                .contains("--max-agents 1 would pause the run again", "such as");
        assertThat(post(RESUME, Map.of("options", Map.of("sandbox", "off"))).error(400))
                .contains("unknown key 'sandbox'");
        assertThat(post("/runs", Map.of("goal", "Work", "params", Map.of("a", "b")))
                        .error(400))
                .contains("needs plan");
        assertThat(api.get("/runs/latest/overview").ok().path("kinds").has("run.resumed"))
                .isFalse();
    }
}
