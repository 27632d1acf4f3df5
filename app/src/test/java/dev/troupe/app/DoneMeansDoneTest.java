package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.app.Project.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a task, a plan and a repair count as done, and the commands that go on when they are not. */
class DoneMeansDoneTest extends ProjectTest {
    private static final Map<String, String> TOUCH = Map.of("id", "touch", "run", "touch new.txt");

    private FakeModelServer model;

    @BeforeEach
    void repository() {
        model = project.init("a.txt", "old\n", "b.txt", "old\n").serve();
    }

    private static FakeReply plan(Object... tasks) {
        return call("submit_plan", "tasks", List.of(tasks));
    }

    private Result followHint(Result result) {
        String hint = result.err()
                .lines()
                .filter(line -> line.startsWith("  troupe resume"))
                .findFirst()
                .orElseThrow();
        return project.troupe((hint.strip().split(" {2,}")[0].substring("troupe ".length()) + " --json").split(" "));
    }

    @Test
    void aFailedLineFailsItsTaskAndIsNamed() {
        Result result = project.runPlan("tasks: {id: fix, run: \"true\\nno-such-codemod a.txt\\necho new > a.txt\"}")
                .expect(1);

        assertThat(result.task("fix").path("reason").asText())
                .contains("command not found", "[Line 2 failed: no-such-codemod a.txt]");
        assertThat(project.changed(result)).isEmpty();
    }

    @Test
    void wordsDoNotMendAFailedCommand() {
        model.on("calls.*", say("Das Werkzeug fehlt."));

        Result result = project.runPlan(
                        "tasks: {id: calls, each: {glob: '*.txt', per: 1}, run: no-such-tool, prompt: Work.}")
                .expect(1);

        assertThat(result.statuses().values()).containsExactly("failed", "failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "hard"})
    void aReplanCannotSwapWorkForNothing(String id) {
        model.on(
                "planner", plan(TOUCH, Map.of("id", "hard", "prompt", "Work.")), plan(Map.of("id", id, "run", "true")));
        model.on("hard", call("give_up", "reason", "Too hard."));

        Result result = project.troupe("run", "Do both", "--json").expect(1);

        assertThat(result.task("hard").path("reason").asText()).contains("nothing landed in its place");
        assertThat(result.text("summary")).startsWith(id.equals("hard") ? "1 of 2" : "2 of 3");
    }

    @Test
    void aDroppedTaskIsAWarningIfItsSuccessorLands() {
        model.on("planner", plan(Map.of("id", "hard", "run", "false")), plan(TOUCH));

        assertThat(project.troupe("run", "Do it", "--json")
                        .expect(0)
                        .json()
                        .path("warnings")
                        .toString())
                .contains("dropped the task 'hard'");
    }

    @ParameterizedTest
    @CsvSource({
        "other, hard.txt, 0, dropped the task",
        "other, easy.txt, 1, dropped the task",
        "hard, easy.txt, 0, does not pass"
    })
    void theCheckOfAReplacedTaskRunsOnTheResult(String successor, String file, int code, String warning) {
        model.on(
                "planner",
                plan(Map.of("id", "hard", "run", "false", "check", "test -f hard.txt")),
                plan(Map.of("id", successor, "run", "touch " + file)));

        Result result = project.troupe("run", "Do it", "--json").expect(code);

        assertThat(result.json().path("warnings").toString()).contains(warning);
        assertThat(result.task("hard").path("reason").asText().contains("its check fails on the result"))
                .isEqualTo(code == 1);
        assertThat(project.changed(result)).containsExactly(file);
    }

    @Test
    void eachDroppedShardIsCheckedWithItsOwnFiles() {
        Map<String, Object> each = Map.of("glob", "*.txt", "per", 1);
        model.on(
                "planner",
                plan(Map.of("id", "all", "each", each, "run", "false", "check", "grep -q new \"$@\"")),
                plan(Map.of("id", "one", "run", "echo new > a.txt")));

        assertThat(project.troupe("run", "Do it", "--json").expect(1).statuses())
                .containsEntry("all.1", "cancelled")
                .containsEntry("all.2", "failed");
    }

    @Test
    void repairsEndWhenOneGivesUpAndTheUserCanMendTheCommand() {
        model.on("repair.*", call("give_up", "reason", "Use test, not tesst."));

        Result result = project.runPlan("{verify: tesst -f new.txt, tasks: {id: touch, run: touch new.txt}}")
                .expect(1);

        assertThat(result.text("reason")).contains("Use test, not tesst.");
        project.troupe("resume", "--verify", "test -f new.txt").expect(0);
        assertThat(model.requests()).hasSize(1);
    }

    @Test
    void aRepairCannotTakeACheckedTaskBackAndIsNamedIfItTakesBackAnyFile() {
        model.on("repair.1", call("bash", "command", "echo old > a.txt"));
        String plan = "{verify: grep old a.txt, tasks: {id: work, check: grep new a.txt, run: echo new | tee %s}}";

        Result whole =
                project.runPlan(plan.formatted("a.txt"), "--repairs", "1").expect(1);
        Result part = project.runPlan(plan.formatted("a.txt b.txt")).expect(0);

        assertThat(whole.task("repair.1").path("reason").asText()).contains("undid all that the task 'work'");
        assertThat(part.json().path("warnings").toString()).contains("repair.1 undid the run's change to a.txt.");
    }

    @Test
    void aGoalThatChangesNothingIsAWarning() {
        model.on("planner", plan(Map.of("id", "idle", "run", "true")));

        assertThat(project.troupe("run", "Do it").expect(0).out()).contains("The run changed no file.");
    }

    @Test
    void thePlannerHearsOnceOfAllThatItsTrialShows() {
        List<Object> tasks = List.of(
                Map.of("id", "one", "run", "touch new.txt", "scope", List.of("*.txt")),
                Map.of("id", "two", "run", "true", "scope", List.of("a.txt")),
                Map.of("id", "many", "run", "true", "each", "*.text"));
        model.on(
                "planner",
                request -> call(
                        "submit_plan",
                        "verify",
                        List.of("tesst -f a.txt"),
                        "protect",
                        List.of("test/**"),
                        "tasks",
                        tasks));

        project.troupe("run", "Do it", "--replans", "0").expect(1);

        assertThat(model.of("planner")).hasSize(2);
        assertThat(model.of("planner").get(1).news())
                .contains("tesst: command not found", "'one' and 'two'", "'many'", "protects nothing");
    }

    @Test
    void aReplyKeepsThePlanAndItsTrialServesAsTheVerifyOfTheBase() {
        model.on(
                "planner",
                call("submit_plan", "verify", List.of("test -f new.txt"), "tasks", List.of(TOUCH)),
                say("It is red by design."));

        project.troupe("run", "Do it").expect(0);

        assertThat(project.journal("--kind", "verify.finished")).hasSize(2);
    }

    @Test
    void aPlannerThatGivesUpAfterItsTrialLeavesNoPlan() {
        model.on(
                "planner",
                call("submit_plan", "setup", "echo no registry; false", "tasks", List.of(TOUCH)),
                call("give_up", "reason", "Offline."));

        assertThat(project.troupe("run", "Do it", "--json").expect(1).text("reason"))
                .contains("made no plan", "Offline.");
        assertThat(model.of("planner").get(1).news()).contains("Setup fails", "no registry");
    }

    @Test
    void commandsThatNeedApprovalAreTriedOnceTheyHaveIt() {
        Path ran = project.scratch.resolve("ran");
        model.on(
                "planner",
                call("submit_plan", "verify", List.of("touch " + ran + "; test -f new.txt"), "tasks", List.of(TOUCH)));
        Result paused =
                project.troupe("run", "Do it", "--approve", "ask", "--json").expect(3);
        assertThat(ran).doesNotExist();

        project.troupe("approve", "latest", paused.json().at("/approvals/0/id").asText())
                .expect(0);
        project.troupe("resume").expect(0);

        assertThat(model.of("planner").get(1).news()).contains("red before any change");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--max-tokens 100", "--max-agents 1", "--max-time 1ms", "--agent-steps 1", "--agent-tokens 100"})
    void theHintAfterALimitHoldsAHigherOne(String limit) {
        model.on("one|two", call("read", "path", "a.txt"), call("read", "path", "b.txt"));
        Result stopped = project.runPlan(
                "tasks: [{id: one, prompt: Look.}, {id: two, prompt: Look.}, {id: slow, run: sleep 1}]",
                limit.split(" "));
        assertThat(stopped.code()).isIn(1, 3);

        followHint(stopped).expect(0);
    }
}
