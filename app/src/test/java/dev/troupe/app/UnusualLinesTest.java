package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.say;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.workspace.git.DiffPattern;
import dev.troupe.workspace.git.DiffPatterns;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A line that shares a pattern by accident is shown beside the pattern's example. */
class UnusualLinesTest extends ProjectTest {
    private static String lines(String format, int count) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(joining("\n", "", "\n"));
    }

    private DiffPattern patternOf(String text) {
        project.init("a.py", text).commit("a.py", text.replaceAll("\\b3\\b", "5"));
        List<DiffPattern> patterns = DiffPatterns.of(
                Repository.find(project.repo, project.environment),
                project.git("rev-parse", "HEAD^"),
                project.git("rev-parse", "HEAD"));
        assertThat(patterns).hasSize(1);
        return patterns.get(0);
    }

    @Test
    void anotherCallOrNameStandsOutAmongTwoUsualFormsAndIsNotTheExample() {
        DiffPattern pattern = patternOf(
                "sleep(x, 3)\n" + lines("retry(x%d, 3)", 100) + lines("o%d.tries = 3", 100) + "o.refunds = 3\n");

        assertThat(pattern.after()).isEqualTo("retry(x0, 5)");
        assertThat(pattern.unusual())
                .extracting(DiffPattern.Line::after)
                .containsExactly("sleep(x, 5)", "o.refunds = 5");
    }

    @Test
    void nothingIsUnusualWhereEveryLineDiffers() {
        assertThat(patternOf(lines("f%d(x, 3)", 200)).unusual()).isEmpty();
    }

    @Test
    void theRarestComeFirstAndTheRestAreCounted() {
        DiffPattern pattern = patternOf(lines("retry(x%d, 3)", 500) + lines("sleep(x%d, 3)", 30) + "MAX = 3\n");

        assertThat(pattern.unusual())
                .hasSize(10)
                .first()
                .extracting(DiffPattern.Line::after)
                .isEqualTo("MAX = 5");
        assertThat(pattern.moreUnusual()).isEqualTo(21);
    }

    @Test
    void theTerminalTheReportAndTheReviewerShowThem() {
        FakeModelServer model = project.init(
                        "m.py", lines("a = retry(x%d, 3)", 1000),
                        "pay.py", "MAX_REFUNDS = 3\n",
                        "test.py", "assert len(rows) == 3\n")
                .serve()
                .on("review", say("Read."));
        project.runPlan("tasks: {id: five, run: perl -pi -e 's/\\b3\\b/5/' *.py}", "--review", "on")
                .expect(0);

        assertThat(List.of(
                        project.troupe("diff", "--patterns").out(),
                        project.troupe("report").out(),
                        model.of("review").get(0).news()))
                .allSatisfy(text -> assertThat(text)
                        .contains("Unusual among them, in pay.py", "+ MAX_REFUNDS = 5", "+ assert len(rows) == 5"));
        assertThat(project.troupe("diff", "--patterns", "--json").json())
                .singleElement()
                .satisfies(pattern -> {
                    assertThat(pattern.path("count").asInt()).isEqualTo(1002);
                    assertThat(pattern.path("unusual").findValuesAsText("path"))
                            .containsExactlyInAnyOrder("pay.py", "test.py");
                });
    }
}
