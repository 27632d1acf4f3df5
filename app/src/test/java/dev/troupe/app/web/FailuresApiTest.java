package dev.troupe.app.web;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

/** Each kind of failure is explained, in the same words by the terminal and the API. */
class FailuresApiTest extends ServedTest {
    private JsonNode explain(String plan, String... flags) {
        String err = project.runPlan(plan, flags).expect(1).err();
        JsonNode tasks = api.get("/runs/latest/failures").ok().path("tasks");
        for (JsonNode task : tasks) {
            assertThat(err)
                    .contains(
                            task.path("advice").asText(),
                            task.at("/command/heading").asText());
        }
        return tasks;
    }

    @Test
    void aCheckThatStaysRed() {
        model.on(
                "work",
                request -> request.step() == 0 ? call("write", "path", "new.txt", "content", "x") : say("All good."));

        JsonNode task = explain(
                        "tasks: {id: work, prompt: Work., check: \"true\\necho still $((6 * 7))\\nfalse\"}",
                        "--agent-steps",
                        "3")
                .get(0);

        assertThat(task.at("/command/heading").asText()).isEqualTo("Its check exited with 1");
        assertThat(task.at("/command/line").asText()).isEqualTo("Line 3 failed: false");
        assertThat(task.path("changed_files").asInt()).isEqualTo(1);
        assertThat(project.troupe("status").out()).contains("still 42", "which nothing confirms: All good.");
    }

    @Test
    void aListingAScopeAndASkippedTask() {
        JsonNode tasks = explain("""
                tasks:
                - {id: later, needs: stray, run: "true"}
                - {id: list, each: {from: "echo no such tool; exit 3"}, run: "true"}
                - {id: stray, scope: mine.txt, run: echo x > theirs.txt}
                """);

        assertThat(Served.column(tasks, "task")).containsExactly("list", "stray", "later");
        assertThat(tasks.at("/0/command/output").asText()).isEqualTo("no such tool");
        assertThat(tasks.at("/1/command/heading").asText()).contains("outside its scope");
        assertThat(tasks.at("/1/reason").asText()).contains("theirs.txt");
        assertThat(tasks.at("/2/names").toString()).isEqualTo("[\"stray\"]");
    }

    @Test
    void aSetupThatFails() {
        JsonNode task = explain("{setup: 'echo no network; exit 7', verify: 'true', tasks: {id: work, run: 'true'}}")
                .get(0);

        assertThat(task.at("/command/heading").asText()).isEqualTo("Setup exited with 7");
        assertThat(task.at("/command/log").isNull()).isTrue();
        assertThat(api.get("/runs/latest/failures")
                        .ok()
                        .at("/verify/commands/0/heading")
                        .asText())
                .isEqualTo("Setup exited with 7, so verify could not run");
        assertThat(api.get("/runs/latest/output").ok().path("text").asText()).contains("no network\n[exit 7");
        assertThat(api.get("/runs/latest/output?task=other").error(404)).contains("has no task 'other'");
    }

    @Test
    void aChangeThatTurnsVerifyRed() {
        JsonNode task = explain(
                        "{keep_green: true, verify: '! cat new.txt', tasks: {id: work, run: echo broken > new.txt}}")
                .get(0);

        assertThat(task.path("reason").asText()).isEqualTo("Its change turns verify red.");
        assertThat(task.at("/command/output").asText()).contains("\nbroken\n");
    }

    @Test
    void aConflictThatIsNotResolved() {
        project.commit("same.txt", "old\n");
        model.on(
                "one|two",
                request -> request.step() == 0
                        ? call("bash", "command", "echo " + request.agent() + " > same.txt")
                        : say("Done."));

        JsonNode task = explain("tasks: [{id: one, prompt: Work.}, {id: two, prompt: Work.}]", "--agent-steps", "4")
                .get(0);

        assertThat(task.at("/command/heading").asText()).contains("conflict");
        assertThat(task.path("command").toString()).contains("same.txt");
    }
}
