package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.error;
import static dev.troupe.agent.model.FakeReply.once;
import static dev.troupe.agent.model.FakeReply.say;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeReply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReviewTest {
    private Project project;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        project = new Project(folder).init("a.txt", "old\n");
    }

    @AfterEach
    void close() {
        project.close();
    }

    private Project.Result review(String command) {
        return project.runPlan("tasks: [{id: t, run: " + command + "}]", "--review", "on")
                .expect(0);
    }

    private String report() {
        return project.troupe("report").expect(0).out();
    }

    @Test
    void aReviewThatDidNotFinishIsTriedAgainOnlyWhenAskedFor() {
        FakeReply failure = error(400, "bad", "Refused.");
        project.serve().on("review", once(failure, once(failure, say("Right."))));
        review("touch b.txt");
        assertThat(report()).contains("The review did not finish.").doesNotContain("A model was shown");
        assertThat(project.troupe("resume").expect(0).out()).contains("--review on");
        assertThat(project.model.of("review")).hasSize(1);

        for (int i = 0; i < 3; i++) {
            project.troupe("resume", "--review", "on").expect(0);
        }
        assertThat(project.model.of("review")).hasSize(3);
        assertThat(report()).contains("A model was shown the diff of every file: Right.");
    }

    @Test
    void theReportSaysThatARepeatedChangeWasShownByExample() {
        project.commit("many.txt", "OldLog.write(x)\n".repeat(5000)).serve().on("review", say("Right."));
        assertThat(review("perl -pi -e s/OldLog/Log/ many.txt")
                        .json()
                        .at("/review/summary")
                        .asText())
                .startsWith("Right.");
        assertThat(report()).contains("one example of each kind of changed line: Right.");
    }

    @Test
    void aReviewOfAPartOfTheChangeSaysSoEverywhere() {
        String lines = IntStream.range(0, 10_000)
                .mapToObj(i -> "setting_" + i + " = a value that is long enough to fill the context\n")
                .collect(joining());
        project.commit("many.txt", lines).serve().on("review", say("Right."));
        String summary =
                review("cat many.txt >> a.txt").json().at("/review/summary").asText();
        assertThat(summary).contains("shown only a part", "Right.");
        assertThat(report()).contains("shown only a part");
        assertThat(project.troupe("status").out()).contains("shown only a part");
        assertThat(project.model.of("review").get(0).text()).contains("Not all of the change fits");
    }
}
