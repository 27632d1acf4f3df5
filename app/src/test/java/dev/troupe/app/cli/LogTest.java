package dev.troupe.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.troupe.app.Project;
import dev.troupe.app.terminal.Printer;
import dev.troupe.app.terminal.ProcessContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogTest {
    private static final String PLAN = "tasks: [{id: write, run: 'echo a > a.txt'}]";

    private Project project;

    @BeforeEach
    void create(@TempDir Path folder) throws IOException {
        project = new Project(folder).init();
        project.environment.put("OPENAI_API_KEY", Project.KEY);
    }

    @AfterEach
    void close() {
        project.close();
    }

    private Path logOf(String run) {
        return project.repo.resolve(".git/troupe/runs/" + run + "/troupe.log");
    }

    /** Runs a command whose standard output throws, as a bug in the command would. */
    private String errorsOfCrash(String... arguments) {
        OutputStream broken = new OutputStream() {
            @Override
            public void write(int single) {
                throw new IllegalStateException("broken with " + Project.KEY);
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        ProcessContext process = new ProcessContext(
                project.environment,
                project.repo,
                InputStream.nullInputStream(),
                new Printer(new PrintStream(broken, true, UTF_8)),
                new Printer(new PrintStream(err, true, UTF_8)),
                false,
                false,
                false);
        assertThat(Commands.execute(process, List.of(arguments))).isEqualTo(70);
        return err.toString(UTF_8);
    }

    @Test
    void eachRunHasItsOwnLogAtTheLevelThatItWasGiven() {
        String quiet = project.runPlan(PLAN).expect(0).text("run");
        String detailed =
                project.runPlan(PLAN, "--log-level", "debug").expect(0).text("run");

        assertThat(contentOf(logOf(quiet).toFile()))
                .contains("drives the run " + quiet, "SUCCEEDED")
                .doesNotContain(detailed, " DEBUG ", " ERROR ");
        assertThat(contentOf(logOf(detailed).toFile())).contains("of write: ", "git update-ref");
        assertThat(project.runPlan(PLAN, "--log-level", "loud").expect(2).err()).contains("--log-level", "debug");
    }

    @Test
    void aCrashedAgentsStackTraceIsInTheLog() throws IOException {
        Path state = Files.createDirectories(project.scratch.resolve("state/troupe"));
        Files.writeString(state.resolve("worktrees"), "not a folder");

        String run = project.runPlan(PLAN).expect(1).text("run");

        assertThat(contentOf(logOf(run).toFile())).contains("Not a directory", "WorktreePool.lease(");
    }

    @Test
    void aBugAfterARunHasStartedGoesToThatRunsLog() {
        String errors = errorsOfCrash(project.plan(PLAN));

        Path log = logOf(project.troupe("status", "--json").text("run"));
        assertThat(errors).contains("The details are in " + log).doesNotContain(Project.KEY, "\tat ");
        assertThat(contentOf(log.toFile())).contains("broken with [redacted]", "\tat dev.troupe.");
    }

    @Test
    void aBugWithNoRunGoesToTheSharedLog() {
        project.runPlan(PLAN).expect(0);

        Path log = project.scratch.resolve("state/troupe/logs/troupe.log");
        assertThat(errorsOfCrash("--version")).contains("The details are in " + log);
        assertThat(contentOf(log.toFile())).contains("broken with [redacted]", "\tat dev.troupe.");
    }

    @Test
    void theTraceIsPrintedIfNoLogCanBeWritten() throws IOException {
        Files.writeString(project.scratch.resolve("state"), "not a folder");

        assertThat(errorsOfCrash("--version"))
                .contains("No log could be written", "at dev.troupe.")
                .doesNotContain(Project.KEY);
    }
}
