package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.error;
import static dev.troupe.agent.model.FakeReply.once;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A file must not be written back by an agent that has not seen all of it. */
class PartialReadTest extends ProjectTest {
    private static final String WORK = "tasks: {id: work, prompt: Go.}";
    private static final FakeReply WRITE = call("write", "path", "src/a", "content", "short\n");
    private static final FakeReply READ = call("read", "path", "src/a");
    private static final FakeReply OTHER = call("write", "path", "other", "content", "x");

    static Stream<Arguments> glimpses() {
        return Stream.of(
                Arguments.of("line\n".repeat(3000), READ),
                Arguments.of("a\nb\nc\n", call("read", "path", "./src/a", "offset", 2)),
                Arguments.of("x".repeat(5000), READ),
                Arguments.of("key = " + Project.KEY, READ),
                Arguments.of("key = " + Project.KEY, call("bash", "command", "cat src/a")),
                Arguments.of("line\n".repeat(90_000), call("bash", "command", "cat ./src/a")),
                Arguments.of("a\nb\nc\n", call("bash", "command", "true && cat src/a | head -1")));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("glimpses")
    void writeIsRefused(String content, FakeReply glimpse) {
        FakeModelServer model = project.init("src/a", content).serve().on("work", glimpse, WRITE, OTHER);

        assertThat(project.changed(project.runPlan(WORK).expect(0))).containsExactly("other");
        assertThat(model.of("work").get(2).news()).contains("was not overwritten", "Change it with edit");
    }

    @Test
    void itIsStillRefusedAfterAnEditAndAResume() {
        project.init("src/a", "a\nb\nc\n")
                .serve()
                .on(
                        "work",
                        call("read", "path", "src/a", "limit", 1),
                        call("edit", "path", "src/a", "old", "a", "new", "z"),
                        once(error(429, "insufficient_quota", "You exceeded your quota."), WRITE));
        project.runPlan(WORK).expect(3);

        assertThat(project.landed(project.troupe("resume", "--json").expect(0), "src/a"))
                .isEqualTo("z\nb\nc\n");
    }

    @Test
    void aCommandThatOnlyChangesAFileShowsNoPartOfIt() {
        project.init("src/a", "a\n").serve().on("work", call("bash", "command", "echo b >> src/a; seq 90000"), WRITE);

        assertThat(project.landed(project.runPlan(WORK).expect(0), "src/a")).isEqualTo("short\n");
    }

    @Test
    void pagesAddUpToTheWholeFile() {
        project.init("src/a", "a\nb\nc\n")
                .serve()
                .on(
                        "work",
                        call("read", "path", "src/a", "offset", 3),
                        call("read", "path", "src/a", "limit", 2),
                        WRITE);

        assertThat(project.landed(project.runPlan(WORK).expect(0), "src/a")).isEqualTo("short\n");
    }

    @Test
    void theMarkOfARedactionGoesIntoNoFile() {
        FakeModelServer model = project.init("src/a", "one\nkey = " + Project.KEY)
                .serve()
                .on(
                        "work",
                        READ,
                        call("write", "path", "src/b", "content", "key = [redacted]"),
                        call("edit", "path", "src/a", "old", "one", "new", "copy = [redacted]"),
                        call("edit", "path", "src/a", "old", "one", "new", "two"));

        Project.Result run = project.runPlan(WORK).expect(0);

        assertThat(model.of("work").get(2).news()).contains("stands for a secret");
        assertThat(project.changed(run)).containsExactly("src/a");
        assertThat(project.landed(run, "src/a")).isEqualTo("two\nkey = " + Project.KEY);
    }

    @Test
    void theSameWordIsOrdinaryTextWhereNothingWasRedacted() {
        project.init("src/a", "[redacted]\n")
                .serve()
                .on("work", READ, call("write", "path", "src/a", "content", "[redacted] [redacted]\n"));

        assertThat(project.landed(project.runPlan(WORK).expect(0), "src/a")).isEqualTo("[redacted] [redacted]\n");
    }
}
