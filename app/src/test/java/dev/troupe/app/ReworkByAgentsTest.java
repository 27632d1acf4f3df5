package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.app.Project.Result;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Checks what agents are told when their work is reworked, and when a run follows up on another. */
class ReworkByAgentsTest extends ProjectTest {
    private static final FakeReply KEEP_CHANGES =
            FakeReply.rawCall("submit_plan", "{\"keep_changes\": true, \"tasks\": []}");

    private static FakeReply write(String content) {
        return call("write", "path", "a.txt", "content", content);
    }

    @Test
    void aConflictWithTheNewBaseGoesBackToTheAgentThatWroteTheChange() {
        FakeModelServer model = project.init("a.txt", "old\n").serve();
        model.on(
                "work",
                write("ours\n"),
                say("Done."),
                call("bash", "command", "printf 'theirs\\nours\\n' > a.txt"),
                say("Merged."));
        project.runPlan("tasks: [{id: work, prompt: Work.}]", "--approve", "auto")
                .expect(0);
        project.commit("a.txt", "theirs\n");

        Result moved = project.troupe("resume", "--onto", "main", "--json").expect(0);

        assertThat(model.of("work").get(2).news()).contains("a.txt", "theirs");
        assertThat(project.landed(moved, "a.txt")).isEqualTo("theirs\nours\n");
    }

    @Test
    void anAgentRedoesACommandWithTheAdviceTheCommandAndItsPatch() {
        FakeModelServer model = project.init("a.txt", "old\n").serve().on("swap", write("better\n"), say("Done."));
        project.runPlan("tasks: [{id: swap, run: sed -i s/old/worse/ a.txt}]").expect(0);

        Result redone = project.troupe("redo", "latest", "swap", "Choose a better word.", "--json")
                .expect(0);

        assertThat(model.of("swap").get(0).text()).contains("Choose a better word.", "sed -i s/old/worse/", "+worse");
        assertThat(project.landed(redone, "a.txt")).isEqualTo("better\n");
    }

    @Test
    void noRepairPutsADroppedChangeBack() {
        FakeModelServer model = project.init("a.txt", "old\n").serve();
        project.runPlan("verify: grep -q new a.txt\ntasks: [{id: swap, run: echo new > a.txt}]")
                .expect(0);
        project.troupe("drop", "latest", "swap").expect(1);
        assertThat(model.requests()).isEmpty();
    }

    @Test
    void thePlannersOwnChangeIsMendedByANewPlanAndRedoneByAnAgent() {
        project.init("a.txt", "old\n")
                .serve()
                .on(
                        "planner",
                        write("ours\n"),
                        KEEP_CHANGES,
                        call("edit", "path", "a.txt", "old", "theirs", "new", "both"),
                        KEEP_CHANGES)
                .on("planner-redo", write("better\n"), say("Done."));
        project.troupe("run", "Change it", "--review", "off").expect(0);
        project.commit("a.txt", "theirs\n");

        Result moved = project.troupe("resume", "--onto", "main", "--json").expect(0);
        assertThat(project.landed(moved, "a.txt")).isEqualTo("both\n");

        Result redone =
                project.troupe("redo", "latest", "planner", "Better.", "--json").expect(0);
        assertThat(project.landed(redone, "a.txt")).isEqualTo("better\n");
        assertThat(redone.statuses()).isEqualTo(Map.of("planner", "dropped", "planner-redo", "done"));
    }

    @Test
    void investigatorsAndAChatHearOfTheRunThatTheyFollow() {
        FakeModelServer model = project.init().serve().on(".*", request -> say("Seen."));
        String earlier = project.runPlan("goal: Polish the brass.\ntasks: [{id: polish, run: 'exit 7'}]")
                .expect(1)
                .text("run");

        project.troupe("investigate", "Why did it fail?", "Since when?", "--from", earlier)
                .expect(0);
        project.typing("And now?\n", false, "chat", "--from", earlier).expect(0);

        for (String agent : List.of("q1", "q2", "chat")) {
            assertThat(model.of(agent).get(0).text()).contains("Polish the brass.", "polish (failed)");
        }
    }
}
