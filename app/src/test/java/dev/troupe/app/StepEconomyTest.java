package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static dev.troupe.agent.model.FakeReply.together;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an agent is given so that it need not spend a step on finding it out. */
class StepEconomyTest {
    private Project project;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        project = new Project(folder).init("a.py", "one\nTwo\nthree\nfour\n", "b.py", "two\n", ".hidden-file", "");
    }

    @AfterEach
    void close() {
        project.close();
    }

    @Test
    void aShardThatNeedsOneEditTakesTwoCallsAndItsFirstRequestIsSmall() {
        project.serve()
                .on(
                        "port.1",
                        request -> request.step() > 0
                                ? say("Changed it.")
                                : request.text().contains("## b.py\n```\ntwo\n```")
                                        ? call("edit", "path", "b.py", "old", "two", "new", "2")
                                        : call("read", "path", "b.py"));
        Project.Result result = project.runPlan("""
                        goal: Use digits.
                        guide: Keep the order.
                        tasks:
                          - {id: port, each: b.py, read: ["a.py:2-3", gone.py], prompt: "Use digits. Be brief.", check: grep 2 b.py}
                        """).expect(0);
        assertThat(project.landed(result, "b.py")).isEqualTo("2\n");
        assertThat(project.model.requests()).hasSize(2);
        FakeRequest first = project.model.requests().get(0);
        assertThat(first.body().toString().length()).isLessThan(8000);
        assertThat(first.system()).contains("Keep the order.", "On PATH").doesNotContain(".hidden-file");
        assertThat(first.text())
                .containsOnlyOnce("Use digits")
                .contains("lines 2-3 of 4\n```\nTwo\nthree\n```", "Not tracked as regular files: gone.py");
    }

    @Test
    void ofALongFileOnlyTheStartAndTheMatchesAreQuoted() {
        String lines = IntStream.rangeClosed(1, 400)
                .mapToObj(n -> n == 200 || n == 210 || n == 400 ? "OldLog " + n : "line " + n + ".")
                .collect(joining("\r\n"));
        project.commit("long.py", lines, "short.py", "OldLog\n" + "x\n".repeat(150) + "The end.\n")
                .serve()
                .on("port.1", call("write", "path", "long.py", "content", "Log\n"));
        project.runPlan("tasks: [{id: port, each: {grep: OldLog}, prompt: Port it.}]");
        assertThat(project.model.requests().get(0).text())
                .contains("lines 1-40 of 400", "lines 188-222 of 400", "lines 388-400 of 400", "The end.")
                .contains("every match of OldLog: long.py")
                .doesNotContain("line 100.");
        assertThat(project.model.requests().get(1).news()).contains("edit");
    }

    @Test
    void aFileThatDoesNotFitIsNamed() {
        project.commit("big.py", "line\n".repeat(20_000)).serve();
        project.runPlan("tasks: [{id: look, kind: investigate, each: '*.py', prompt: Look.}]")
                .expect(0);
        assertThat(project.model.requests().get(0).text()).contains("2\tTwo", "if you need them: big.py");
    }

    @Test
    void gitShowsNewFilesAndCanStashThem() {
        project.serve()
                .on(
                        "t",
                        call("write", "path", "fresh.py", "content", "marker\n"),
                        call("bash", "command", "git diff HEAD; git grep marker; git stash -q && git stash pop"));
        Project.Result result =
                project.runPlan("tasks: [{id: t, prompt: Add it.}]").expect(0);
        assertThat(project.model.of("t").get(2).news()).contains("+marker", "fresh.py:marker", "Dropped");
        assertThat(project.changed(result)).containsExactly("fresh.py");
    }

    @Test
    void aBackwardRangeIsRefused() {
        assertThat(project.runPlan("tasks: [{id: t, prompt: Look., read: 'a.py:9-2'}]")
                        .expect(2)
                        .err())
                .contains("names no lines");
    }

    @Test
    void grepTakesOptionsAndBatchedReadsNameTheirFiles() {
        project.serve()
                .on(
                        "t",
                        call("grep", "pattern", "TWO", "ignore_case", true, "context", 1),
                        call("grep", "pattern", "o", "files_only", true),
                        together(call("read", "path", "a.py"), call("read", "path", "b.py")));
        project.runPlan("tasks: [{id: t, kind: investigate, prompt: Look.}]").expect(0);
        List<FakeRequest> requests = project.model.of("t");
        assertThat(requests.get(1).news().strip()).isEqualTo("a.py-1-one\na.py:2:Two\na.py-3-three\nb.py:1:two");
        assertThat(requests.get(2).news().strip()).isEqualTo("a.py\nb.py");
        assertThat(requests.get(3).news()).contains("==> a.py <==\n1\tone", "==> b.py <==\n1\ttwo");
    }
}
