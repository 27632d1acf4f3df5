package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeReply;
import dev.troupe.app.Project.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the pull request's text and the summary say of a finished run. */
class ReportTextTest extends ProjectTest {
    private static final String GOAL =
            "In the files under test/, replace every call of assertEqual, assertNotEqual and assertTrue. Keep the rest.";

    @BeforeEach
    void files() {
        project.init("a.txt", "old\n", "b.txt", "old\n", "Old.txt", "a class\nof some\nlines\n");
    }

    private String titleOf(String plan) {
        project.runPlan(plan).expect(0);
        return project.troupe("report", "--json").text("title");
    }

    @Test
    void theTitleIsThatOfTheOnlyTaskHoweverManyShardsItHas() {
        assertThat(titleOf("""
                goal: %s
                tasks: [{id: t, title: Use plain asserts, each: {glob: '?.txt', per: 1}, run: 'echo new > "$1"'}]
                """.formatted(GOAL))).isEqualTo("Use plain asserts");
    }

    @Test
    void otherwiseItIsTheGoalsFirstSentenceCutAtAWord() {
        String tasks = "\ntasks: [{id: c, title: Add c, run: touch c}, {id: d, run: touch d}]";

        assertThat(titleOf("goal: Add two files. They are empty." + tasks)).isEqualTo("Add two files");
        assertThat(titleOf("commit_message: '{{title}} [T-1]'\ngoal: " + GOAL + tasks))
                .isEqualTo("In the files under test/, replace every call of assertEqual… [T-1]");
    }

    @Test
    void theVerdictComesFirstAndTheModelsCommandAndAssumptionsAreShown() {
        project.serve().on("planner", FakeReply.rawCall("submit_plan", """
                {"assumptions": ["Use `a == b`, not @c."], "tasks": [{"id": "fill", "run": "seq -f 'line %g' 2000 > big"}]}"""));
        Result run = project.troupe("run", "Fill a file", "--verify", "test -f a.txt", "--review", "off", "--json")
                .expect(0);

        assertThat(run.text("summary")).endsWith("1 file changed by a command that a model wrote.");
        assertThat(project.troupe("report").out())
                .startsWith("**Verify passed.** 1 file changed.")
                .containsSubsequence(
                        "- Passed (green on the base)",
                        "## Assumptions\n\n- Use `a == b`, not `@c.`",
                        "`fill` ran this command, which a model wrote:",
                        "seq -f 'line %g' 2000 > big",
                        "A model wrote the command of `fill`",
                        "of 2,000 patterns",
                        "more patterns left out")
                .hasSizeLessThan(4500);
    }

    @Test
    void aCommandStaysTheModelsWhenTheUserHandsItsPlanBack() throws IOException {
        String plan = """
                {"tasks": [{"id": "c", "run": "touch c"}, {"id": "d", "run": "touch d"}]}""";
        project.serve().on("planner", FakeReply.rawCall("submit_plan", plan));
        Path file = project.scratch.resolve("draft.yaml");
        project.troupe("run", "Add files", "--review", "off", "--plan-only", file.toString())
                .expect(0);
        Files.writeString(file, plan.replace("touch d", "touch e"));

        project.troupe("resume", "--plan", file.toString()).expect(0);

        assertThat(project.troupe("report").out())
                .contains("`c` ran this command, which a model wrote:")
                .contains("`d` ran this command, which a model drafted and the user changed:");
    }

    @Test
    void theSummaryCountsFilesAsTheReportDoes() {
        Result run = project.runPlan("""
                tasks:
                  - {id: add, run: 'cp Old.txt New.txt; echo x > scratch; echo new | tee a.txt b.txt'}
                  - {id: remove, needs: [add], run: 'rm Old.txt scratch; echo old > b.txt'}
                """).expect(0);

        assertThat(run.text("summary")).endsWith(" 2 files changed, with no model.");
        assertThat(project.troupe("status").out()).contains(" 2 files changed");
        assertThat(project.troupe("report").out())
                .contains(" 2 files changed.", "`add` ran this command, from the plan that the run was given");
    }

    @Test
    void progressEndsAtTheSummarysCountWhenACommandListsTheFiles() {
        Result run = project.runPlan("""
                tasks: [{id: t, each: {from: 'grep -l old ?.txt || true', per: 1}, run: 'echo new > "$1"'}]
                """).expect(0);

        assertThat(run.text("summary")).startsWith("2 of 2 tasks done.");
        assertThat(run.err()).contains("[2/2]").doesNotContain("/3]");
        assertThat(project.troupe("status").out()).contains("--by folder").doesNotContain("--by owner");
    }

    @Test
    void aRepositoryWithOwnersIsSplitByOwner() {
        project.commit(".github/CODEOWNERS", "* @core\n");

        Result run = project.runPlan("tasks: [{id: t, each: {glob: '?.txt'}, run: 'echo new > \"$1\"'}]")
                .expect(0);

        assertThat(run.err()).contains("--by owner").doesNotContain("--by folder");
    }
}
