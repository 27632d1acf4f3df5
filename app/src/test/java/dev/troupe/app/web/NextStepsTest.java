package dev.troupe.app.web;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.rawCall;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.ProjectTest;
import org.junit.jupiter.api.Test;

class NextStepsTest extends ProjectTest {
    private static final String TASK = "tasks: {id: work, run: echo one > new.txt}";

    private JsonNode next() {
        try (Served api = new Served(project)) {
            return api.get("/runs/latest/overview").ok().path("next");
        }
    }

    @Test
    void publishingIsOfferedOnlyWithARemoteAndCatchingUpOnceHeadHasMoved() {
        assertThat(project.init().runPlan(TASK).expect(0).err()).doesNotContain("troupe publish");
        assertThat(Served.column(next(), "kind")).containsExactly("diff", "report", "apply", "journal");

        project.git("remote", "add", "upstream", project.scratch.toString());
        project.commit("later.txt", "later\n");

        JsonNode next = next();
        assertThat(Served.column(next, "kind")).startsWith("diff", "catch_up", "report", "publish");
        assertThat(next.at("/1/arguments/commits").asInt()).isEqualTo(1);
        assertThat(next.at("/3/command").asText()).endsWith(" --remote upstream");
        assertThat(project.troupe("status").out())
                .contains(next.at("/3/command").asText());
    }

    @Test
    void aRunThatWasCancelledBeforeItsFirstTaskCanBeRetried() {
        project.init()
                .serve()
                .on("planner", rawCall("submit_plan", "{\"tasks\": [{\"id\": \"work\", \"prompt\": \"Work.\"}]}"))
                .on("work", call("write", "path", "new.txt", "content", "one"));
        String plan = project.scratch.resolve("plan.yaml").toString();
        project.troupe("run", "Add a file", "--plan-only", plan, "--review", "off")
                .expect(0);
        project.troupe("cancel", "latest").expect(0);

        assertThat(Served.column(next(), "kind")).startsWith("retry");
        assertThat(project.changed(project.troupe("resume", "--retry", "--json").expect(0)))
                .containsExactly("new.txt");
    }

    @Test
    void withNoModelTheStepNamesOne() {
        String err = project.init()
                .runPlan("{verify: test ! -e new.txt, " + TASK + "}")
                .expect(1)
                .err();

        assertThat(err.lines().filter(line -> line.contains("--retry")))
                .singleElement()
                .asString()
                .contains("--retry --model PROVIDER/ID");
        assertThat(Served.column(next(), "kind")).startsWith("name_model").doesNotContain("retry");
    }
}
