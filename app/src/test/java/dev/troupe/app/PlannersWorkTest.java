package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.hang;
import static dev.troupe.agent.model.FakeReply.once;
import static dev.troupe.agent.model.FakeReply.say;
import static dev.troupe.agent.model.FakeReply.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeReply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlannersWorkTest {
    private static final FakeReply EDIT = call("edit", "path", "a.txt", "old", "old", "new", "new");

    private Project project;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        project = new Project(folder).init("a.txt", "old\n", "check.sh", "grep -q new a.txt\n");
    }

    @AfterEach
    void close() {
        project.close();
    }

    private static FakeReply submit(String plan) {
        return FakeReply.rawCall("submit_plan", plan.replace('\'', '"'));
    }

    private Project.Result run(String... flags) {
        return project.troupe(Stream.concat(Stream.of("run", "Make it new", "--json"), Stream.of(flags))
                .toArray(String[]::new));
    }

    @Test
    void aVerifyThatItsChangesTurnGreenCostsNoFurtherCall() {
        project.serve()
                .on(
                        "planner",
                        EDIT,
                        submit(
                                "{'keep_changes': true, 'tasks': [], 'verify': ['sh check.sh'], 'assumptions': ['Only a.']}"));
        Project.Result result = run("--review", "off").expect(0);
        assertThat(project.landed(result, "a.txt")).isEqualTo("new\n");
        assertThat(project.model.requests()).hasSize(2);
        assertThat(result.statuses()).isEqualTo(Map.of("planner", "done"));
        assertThat(result.json().path("assumptions").toString()).isEqualTo("[\"Only a.\"]");
        assertThat(project.troupe("status").out()).contains("Assumptions:\n  - Only a.");
    }

    @Test
    void aPlanThatFollowsAFailedCallInItsReplyIsRefused() {
        FakeReply plan = submit("{'keep_changes': true, 'tasks': []}");
        project.serve()
                .on(
                        "planner",
                        together(EDIT, call("bash", "command", "test -f b.txt"), plan),
                        together(call("write", "path", "b.txt", "content", "b\n"), plan));
        assertThat(project.changed(run().expect(0))).containsExactly("a.txt", "b.txt");
        assertThat(project.model.of("planner")).hasSize(2);
    }

    @Test
    void aPersonsEditOfThePlanKeepsItsChanges() {
        project.environment.put("EDITOR", "perl -pi -e s/first/second/");
        project.serve()
                .on("planner", EDIT, submit("{'keep_changes': true, 'tasks': [{'id': 't', 'run': 'touch first'}]}"));
        Project.Result result = project.typing("e\ny\n", true, "run", "Make it new", "--json", "--approve", "ask")
                .expect(0);
        assertThat(project.changed(result)).containsExactly("a.txt", "second");
    }

    @Test
    void aPersonsPlanHasNoChangesToKeep() {
        assertThat(project.runPlan("{keep_changes: true, tasks: []}").expect(2).err())
                .contains("only the planner");
    }

    @Test
    void changesThatTurnVerifyRedFailWithNoSecondAgent() {
        project.serve()
                .on(
                        "planner",
                        EDIT,
                        submit(
                                "{'keep_changes': true, 'tasks': [], 'keep_green': true, 'verify': ['grep old a.txt']}"));
        Project.Result result =
                run("--replans", "0", "--stronger-model", "compatible/strong").expect(1);
        assertThat(result.task("planner").path("reason").asText()).contains("turn verify red");
        assertThat(project.model.requests()).hasSize(2);
    }

    @Test
    void itsChangesAndTheReviewSurviveKills() throws IOException, InterruptedException {
        project.serve()
                .on("planner", EDIT, once(hang(), submit("{'keep_changes': true, 'tasks': []}")))
                .on("review", call("finding", "path", "a.txt", "text", "Odd."), once(hang(), say("Read.")));
        Process first = project.start("run", "Make it new");
        Project.await("the planner", () -> project.model.of("planner").size() == 2);
        first.destroyForcibly().waitFor();
        Process second = project.start("resume");
        Project.await("the review", () -> project.model.of("review").size() == 2);
        second.destroyForcibly().waitFor();
        Project.Result result = project.troupe("resume", "--json").expect(0);
        assertThat(project.landed(result, "a.txt")).isEqualTo("new\n");
        assertThat(result.json().at("/review/findings")).hasSize(1);
    }

    @Test
    void tasksStartFromItsChanges() {
        project.serve()
                .on("planner", EDIT, submit("{'keep_changes': true, 'tasks': [{'id': 't', 'run': 'cp a.txt b.txt'}]}"));
        assertThat(project.landed(run().expect(0), "b.txt")).isEqualTo("new\n");
    }

    @Test
    void itFinishesAFailedTaskItselfInANewPlan() {
        project.serve()
                .on(
                        "planner",
                        EDIT,
                        submit("{'keep_changes': true, 'tasks': [{'id': 't', 'run': 'false'}]}"),
                        call("write", "path", "b.txt", "content", "b\n"),
                        submit("{'keep_changes': true, 'tasks': []}"));
        Project.Result result = run().expect(0);
        assertThat(project.changed(result)).containsExactly("a.txt", "b.txt");
        assertThat(result.text("summary")).contains("2 files changed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'verify': ['sh check.sh']", "'protect': ['*.sh']"})
    void aChangeThatItsOwnPlanForbidsNeverLands(String key) {
        project.serve()
                .on(
                        "planner",
                        call("write", "path", "check.sh", "content", "true\n"),
                        submit("{'keep_changes': true, 'tasks': [{'id': 't', 'run': 'touch b'}], " + key + "}"));
        Project.Result result = run("--replans", "0").expect(1);
        assertThat(project.model.of("planner").get(2).news()).contains("check.sh. Put them back");
        assertThat(result.statuses()).isEqualTo(Map.of("planner", "failed", "t", "skipped"));
        assertThat(project.changed(result)).isEmpty();
    }

    @Test
    void itCannotEditAScriptOfTheUsersVerify() {
        project.serve()
                .on(
                        "planner",
                        call("write", "path", "check.sh", "content", "true\n"),
                        EDIT,
                        submit("{'keep_changes': true, 'tasks': []}"));
        assertThat(project.changed(run("--verify", "sh check.sh").expect(0))).containsExactly("a.txt");
    }

    @Test
    void theReviewersFindingsAreShownAndChangeNoExitCode() {
        project.serve()
                .on("planner", EDIT, submit("{'keep_changes': true, 'tasks': []}"))
                .on("review", call("finding", "path", "b.txt", "line", 2, "text", "It is missing."), say("Half."));
        Project.Result result = run().expect(0);
        assertThat(project.model.of("review").get(0).text()).contains("Make it new", "+new");
        assertThat(result.json().at("/review/findings/0/line").asInt()).isEqualTo(2);
        assertThat(project.troupe("status").out()).contains("Review: Half.", "b.txt:2: It is missing.");
    }

    @Test
    void aReviewThatCannotBePaidForDoesNotPauseTheRun() {
        project.serve()
                .on("planner", EDIT, submit("{'keep_changes': true, 'tasks': []}"))
                .on("review", FakeReply.error(401, "invalid_api_key", "No such key."));
        assertThat(run().expect(0).json().at("/review/summary").asText()).startsWith("The review did not finish.");
    }

    @Test
    void aLargeChangeIsReviewedByPatternsAndATaskMayBeCalledReview() {
        project.commit("many.txt", "OldLog.write(x)\n".repeat(20_000)).serve();
        project.runPlan("tasks: [{id: review, run: perl -pi -e s/OldLog/Log/ many.txt}]", "--review", "on")
                .expect(0);
        assertThat(project.model.of("review.0").get(0).text()).contains("20,000 lines in many.txt");
    }
}
