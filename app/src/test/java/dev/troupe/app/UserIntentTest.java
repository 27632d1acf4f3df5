package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.error;
import static dev.troupe.agent.model.FakeReply.once;
import static dev.troupe.agent.model.FakeReply.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.app.cli.Commands;
import dev.troupe.app.service.Spawner;
import dev.troupe.app.terminal.Printer;
import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.RunState;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Options, goals and messages reach the run that they were meant for, and no other. */
class UserIntentTest extends ProjectTest {
    private static final FakeReply NO_QUOTA = error(429, "insufficient_quota", "You exceeded your quota.");

    private Spawner server(String... flags) {
        return new Spawner(Repository.find(project.repo, Map.copyOf(project.environment)), List.of(flags));
    }

    private Project.Result statusAtEndOf(RunFolder run) throws InterruptedException {
        Project.await("the end", () -> !run.isLive());
        return project.troupe("status", "--json");
    }

    @Test
    void aServerResumesARunWithTheRunsOwnOptions() throws InterruptedException {
        project.init()
                .runPlan("{verify: 'false', tasks: {id: a, run: touch a}}", "--max-tokens", "5000")
                .expect(1);
        project.environment.put("TROUPE_VERIFY", "true");
        RunFolder run =
                Repository.find(project.repo, project.environment).runs().find("latest");
        String options = RunState.read(run).options().toString();

        server("--max-tokens=9000", "--max-cost=900", "--approve=never").resume(run, true);

        assertThat(statusAtEndOf(run).text("status")).isEqualTo("failed");
        assertThat(project.journal("--kind", "run.resumed")).hasSize(1);
        assertThat(RunState.read(run).options().toString()).isEqualTo(options);
    }

    @ParameterizedTest
    @CsvSource({"true,false,failed", "false,true,failed", "true,true,succeeded"})
    void aServersVerifyRunsAsWellAsAPlans(String servers, String plans, String status) throws InterruptedException {
        project.init();
        RunFolder run = server("--verify=" + servers)
                .plan(TextNode.valueOf("{verify: '" + plans + "', tasks: {id: a, run: touch a}}"));

        assertThat(statusAtEndOf(run).text("status")).isEqualTo(status);
    }

    @Test
    void aMessageToAShardedTaskReachesEachShardOnce() {
        FakeModelServer model =
                project.init("a.py", "a", "b.py", "b", "c.py", "c").serve();
        model.on("many.2", once(NO_QUOTA, say("Done.")));
        project.runPlan("tasks: {id: many, prompt: Go., each: {glob: '*.py', per: 1}}", "--parallel", "1")
                .expect(3);

        project.troupe("tell", "latest", "many", "Keep the alias.").expect(0);
        Project.Result run = project.troupe("resume", "--json").expect(0);

        for (String shard : List.of("many.2", "many.3")) {
            assertThat(model.of(shard).get(model.of(shard).size() - 1).text()).containsOnlyOnce("Keep the alias.");
        }
        assertThat(run.json().path("warnings")).singleElement().asString().contains("came too late for many.1");
    }

    @Test
    void aMessageThatNobodyReadIsAWarning() {
        project.init().serve().on("first", once(NO_QUOTA, say("Done.")));
        project.runPlan("tasks: [{id: first, prompt: Go.}, {id: quick, needs: first, run: touch a, prompt: Go.}]")
                .expect(3);
        project.troupe("tell", "latest", "first", "This is read.").expect(0);
        project.troupe("tell", "latest", "quick", "Mind the tabs.").expect(0);

        assertThat(project.troupe("resume", "--json").expect(0).json().path("warnings"))
                .singleElement()
                .asString()
                .contains("Nobody had read", "quick", "Mind the tabs.");
    }

    @Test
    void aNewPlansGoalReachesNewAndRunningAgentsAndAPlanWithNoneKeepsIt() throws IOException {
        FakeModelServer model = project.init().serve().on("old", once(NO_QUOTA, say("Done.")));
        project.runPlan("{goal: First aim, tasks: {id: old, prompt: Go.}}").expect(3);
        Path plan = project.scratch.resolve("next.yaml");

        Files.writeString(plan, "{goal: Second aim, tasks: [{id: old, prompt: Go.}, {id: new, prompt: Go.}]}");
        assertThat(project.troupe("resume", "--plan", plan.toString(), "--json")
                        .expect(0)
                        .text("goal"))
                .isEqualTo("Second aim");
        assertThat(model.of("new").get(0).text()).contains("Second aim").doesNotContain("First aim");
        assertThat(model.of("old").get(1).text()).contains("Second aim");

        Files.writeString(plan, "tasks: {id: last, run: touch a}");
        assertThat(project.troupe("resume", "--plan", plan.toString(), "--json")
                        .expect(0)
                        .text("goal"))
                .isEqualTo("Second aim");
    }

    @Test
    void forDiffAndApplyTheLatestRunIsTheNewestWithABranch() {
        project.init().serve();
        project.runPlan("tasks: {id: a, run: echo a > a.txt}").expect(0);
        project.troupe("investigate", "One?", "Two?").expect(0);

        assertThat(project.troupe("diff", "latest", "--stat").expect(0).out()).contains("a.txt");
        project.troupe("apply").expect(0);
        assertThat(project.repo.resolve("a.txt")).hasContent("a");
    }

    @Test
    void aCancelGetsThroughWhileStandardErrorIsBlocked() throws Exception {
        Path started = project.init().scratch.resolve("started");
        String[] arguments = project.plan("tasks: {id: slow, run: 'touch %s; sleep 200'}".formatted(started));
        CompletableFuture<Void> unblocked = new CompletableFuture<>();
        Printer blocked = new Printer(new PrintStream(
                new OutputStream() {
                    @Override
                    public void write(int single) {
                        if (Thread.currentThread().getName().startsWith("troupe-audience")) {
                            unblocked.join();
                        }
                    }
                },
                true,
                UTF_8));
        ProcessContext host = new ProcessContext(
                Map.copyOf(project.environment),
                project.repo,
                InputStream.nullInputStream(),
                blocked,
                blocked,
                false,
                false,
                false);
        CompletableFuture<Integer> run = CompletableFuture.supplyAsync(
                () -> Commands.execute(host, List.of(arguments)), task -> new Thread(task).start());
        try {
            Project.await("the command", () -> Files.exists(started));
            project.troupe("cancel", "latest").expect(0);
            Project.await(
                    "the end",
                    () -> project.troupe("status", "--json").text("status").equals("cancelled"));
        } finally {
            unblocked.complete(null);
        }
        assertThat(run.get()).isOne();
    }
}
