package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.agent.mcp.FakeMcpServer;
import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Json;
import dev.troupe.workspace.shell.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs, one after another, on two nodes that outlive them all. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(240)
class ClusterTest {
    private Project project;
    private FakeModelServer model;
    private Cluster cluster;
    private Cluster.Worker north;
    private Cluster.Worker south;

    @BeforeAll
    void startNodes(@TempDir Path folder) throws IOException {
        project = new Project(folder);
        model = project.serve();
        cluster = new Cluster(project);
        north = cluster.node("north", "--slots", "1");
        project.environment.putAll(
                Map.of("ANTHROPIC_API_KEY", Project.KEY, "ANTHROPIC_BASE_URL", model.baseUrl("anthropic")));
        south = cluster.node("south", "--slots", "1", "--join", north.address());
        // The nodes bring the model, its address and its key.
        project.environment
                .keySet()
                .removeAll(List.of(
                        "TROUPE_MODEL",
                        "TROUPE_BASE_URL",
                        "COMPATIBLE_API_KEY",
                        "ANTHROPIC_API_KEY",
                        "ANTHROPIC_BASE_URL"));
    }

    @BeforeEach
    void makeFolder() throws IOException {
        project.repo = Files.createTempDirectory(project.scratch, "repo");
    }

    @AfterAll
    void stopNodes() {
        project.close();
    }

    private Project.Result run(String yaml, String... flags) {
        return project.troupe(cluster.plan(yaml, north, flags));
    }

    private void sh(String script) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .directory(project.repo.toFile())
                .redirectErrorStream(true);
        builder.environment().putAll(project.environment);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    @Test
    void nodesCatchUpWithANewBaseAndRedoAShard() {
        project.init("a.txt", "old\n", "b.txt", "old\n");
        run("tasks: [{id: swap, each: {glob: '*.txt', per: 1}, run: 'sed -i s/old/new/ $1'}]")
                .expect(0);
        project.commit("a.txt", "old and old\n", "c.txt", "old\n");

        Project.Result moved =
                project.troupe("resume", "--onto", "main", "--json").expect(0);
        assertThat(project.landed(moved, "a.txt")).isEqualTo("new and old\n");
        assertThat(moved.task("swap.3").path("node").asText()).isIn(north.address(), south.address());

        Project.Result redone =
                project.troupe("redo", "latest", "swap.2", "--json").expect(0);
        assertThat(project.changed(redone)).containsExactly("a.txt", "b.txt", "c.txt");
    }

    @Test
    void agentsOnTwoNodesShareNotesMemoriesSqlAndDelegates() throws Exception {
        project.init().troupe("memory", "add", "The harbour closes at nine.").expect(0);
        CompletableFuture<Void> both = new CompletableFuture<>();
        CompletableFuture<Void> noted = new CompletableFuture<>();
        model.on(
                "writer",
                FakeReply.from(
                        request -> both.thenApply(done -> call("note", "text", "The tide is high.", "remember", true))
                                .join()),
                FakeReply.from(request -> {
                    noted.complete(null);
                    return call("write", "path", "w.txt", "content", "unlanded\n");
                }),
                call("delegate", "prompt", "Read w.txt."));
        model.on("writer/1", call("read", "path", "w.txt"), say("It says unlanded."));
        model.on(
                "reader",
                FakeReply.from(request -> {
                    both.complete(null);
                    return noted.thenApply(done -> call("sql", "query", "select agent, text from notes"))
                            .join();
                }),
                call("sql", "query", "select nonsense"));

        Project.Result run = run("tasks: [{id: writer, prompt: Work.}, {id: reader, prompt: Watch the harbour.}]")
                .expect(0);

        assertThat(List.of(
                        run.task("writer").path("node").asText(),
                        run.task("reader").path("node").asText()))
                .containsExactlyInAnyOrder(north.address(), south.address());
        assertThat(model.of("reader").get(0).text()).contains("The harbour closes at nine.");
        assertThat(model.of("reader").get(1).news())
                .contains("writer | The tide is high.", "# Notes from other agents");
        assertThat(model.of("reader").get(2).news()).contains("nonsense");
        assertThat(model.of("writer/1").get(1).news()).contains("unlanded");
        assertThat(model.of("writer").get(3).news()).contains("It says unlanded.");
        assertThat(project.landed(run, "w.txt")).isEqualTo("unlanded\n");
        assertThat(project.troupe("memory", "list").out()).contains("The tide is high.");
        assertThat(project.troupe("status").out()).contains("NODE", north.address(), south.address());
    }

    @Test
    void aNodeLearnsACommandFromShardsThatOtherNodesSolvedAndTheSampleHolds() {
        IntStream.range(0, 6).forEach(n -> project.put("m" + n + ".py", "old(" + n + ")\n"));
        project.init();
        String codemod = "sed -i s/old/new/ \"$@\"";
        model.on("port\\.\\d+", call("bash", "command", codemod))
                .on("port.learn", call("submit_command", "run", codemod));

        Project.Result run = run(
                        "tasks: {id: port, each: {glob: '*.py', per: 1}, prompt: Port., check: grep new \"$@\", learn: true}",
                        "--sample",
                        "5")
                .expect(3);

        assertThat(model.of("port.learn").get(0).text()).contains("+new(1)", "+new(3)", "+new(5)");
        assertThat(project.changed(run)).hasSize(5);
        assertThat(run.text("summary")).contains("2 of them by a command that a model wrote");
        assertThat(run.json().at("/estimate/shards").asInt()).isEqualTo(1);
    }

    @Test
    void aConflictBetweenNodesIsMendedAndLargeFilesTravelBothWays() {
        byte[] large = new byte[3_500_000];
        new Random(1).nextBytes(large);
        project.init("list.txt", "start\n", "large.bin", large);
        CyclicBarrier together = new CyclicBarrier(2);
        model.on("one|two", request -> switch (request.step()) {
            case 0 -> {
                await(together);
                yield call("bash", "command", "echo " + request.agent() + " >> list.txt; seq 200000");
            }
            case 2 -> call("bash", "command", "printf 'start\\none\\ntwo\\n' > list.txt");
            default -> say("Done.");
        });

        Project.Result run = run("""
                tasks:
                  - {id: one, prompt: Work.}
                  - {id: two, prompt: Work.}
                  - {id: twice, needs: [one, two], run: 'cat large.bin list.txt large.bin > twice.bin'}
                """).expect(0);

        assertThat(project.landed(run, "list.txt")).isEqualTo("start\none\ntwo\n");
        assertThat(project.journal("--kind", "landing.returned")).hasSize(1);
        assertThat(project.bytes(run, "twice.bin"))
                .hasSize(2 * large.length + 14)
                .startsWith(large)
                .endsWith(large);
        Path kept = project.repo
                .resolve(".git/troupe/runs")
                .resolve(run.text("run"))
                .resolve("output");
        assertThat(Folders.list(kept))
                .hasSize(2)
                .allSatisfy(file -> assertThat(file).content().contains("\n100000\n"));
        assertThat(project.git("fsck", "--no-dangling")).isEmpty();
    }

    private static void await(CyclicBarrier barrier) {
        try {
            barrier.await(90, TimeUnit.SECONDS);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aNodeGetsHistoryTagsSubmodulesLineEndsAndCopiesAndKeepsOnlyTheObjects() throws Exception {
        project.init(".gitignore", ".env\ntools/\n", "a.txt", "a\n");
        sh("""
                git init -q ../lib; (cd ../lib; echo lib > lib.txt; git add .; git -c user.name=T -c user.email=t@example.com commit -qm Lib)
                git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm Submodule
                git tag -am Release v1; git config core.autocrlf true; echo '*.log' >> .git/info/exclude
                echo SECRET=1 > .env; mkdir tools; printf 'echo tool' > tools/real; chmod +x tools/real; ln -s real tools/link
                """);
        String plan = """
                copy: [.env, tools]
                setup: tools/link > tools/made
                tasks: {id: look, run: '{ git describe; git log --format=%s; cat lib/lib.txt .env tools/made; wc -c < a.txt; } > seen.txt; touch a.log'}
                """;

        Project.Result run = run(plan).expect(0);

        assertThat(project.changed(run)).containsExactly("seen.txt");
        assertThat(project.landed(run, "seen.txt").lines().map(String::strip))
                .containsExactly("v1", "Submodule", "Change", "lib", "SECRET=1", "tool", "3");
        for (Cluster.Worker node : List.of(north, south)) {
            Path own = node.state().resolve("troupe/nodes/1");
            Project.await(
                    "the run's files to go",
                    () -> Folders.list(own.resolve("runs")).isEmpty());
            try (Stream<Path> files = Files.walk(node.state())) {
                assertThat(files).noneMatch(file -> file.endsWith(".env"));
            }
        }
    }

    @Test
    void aSecondRunSendsOnlyWhatIsNew() throws Exception {
        byte[] large = new byte[2_000_000];
        new Random(2).nextBytes(large);
        project.init("large.bin", large);
        String plan = """
                tasks:
                  - {id: a, run: &both 'touch %s/$NODE; until test -e %<s/north -a -e %<s/south; do sleep 0.1; done; rm -f b.txt'}
                  - {id: b, run: *both}
                """;
        run(plan.formatted(Files.createTempDirectory(project.scratch, "meet"))).expect(0);
        long before = Folders.bytes(north.state().resolve("troupe/nodes/1/repositories"));
        // So many objects arrive as a pack of their own, which would hold the large file again if it were sent.
        project.commit(IntStream.range(0, 150)
                .boxed()
                .flatMap(n -> Stream.of("f" + n, "" + n))
                .toArray());

        run(plan.formatted(Files.createTempDirectory(project.scratch, "meet"))).expect(0);

        assertThat(Folders.bytes(north.state().resolve("troupe/nodes/1/repositories")) - before)
                .isBetween(1L, 200_000L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git clone -q --depth 1 file://$PWD clone",
                "git config uploadpack.allowFilter true; git clone -q --filter=blob:none file://$PWD clone; git -C clone remote set-url origin file://$PWD/gone",
                "git init -q --object-format=sha256 clone; cd clone; echo new > a.txt; git add .; git -c user.name=T -c user.email=t@example.com commit -qm Start"
            })
    void thisKindOfRepositoryReachesANode(String cloning) throws Exception {
        project.init("a.txt", "old\n").commit("a.txt", "new\n");
        sh(cloning);
        project.repo = project.repo.resolve("clone");

        Project.Result run =
                run("tasks: [{id: a, run: git log --oneline && cp a.txt b.txt}, {id: b, needs: a, run: cp b.txt c.txt}]")
                        .expect(0);

        assertThat(project.landed(run, "c.txt")).isEqualTo("new\n");
    }

    @Test
    void tellCancelAndApproveReachAgentsOnNodes() throws Exception {
        project.init();
        Path pid = project.scratch.resolve("doomed.pid");
        model.on("asker", call("bash", "command", "touch approved.txt"));
        CompletableFuture<Project.Result> running = project.inBackground(cluster.plan(
                "tasks: [{id: asker, prompt: Work.}, {id: doomed, run: 'echo $$ > %s.new; mv %<s.new %<s; exec sleep 200'}]"
                        .formatted(pid),
                north,
                "--approve",
                "ask"));
        Project.await("the command", () -> Files.exists(pid));
        Project.await(
                "the request",
                () -> !project.journal("--kind", "approval.requested").isEmpty());
        Project.Result status = project.troupe("status", "--json");
        assertThat(project.troupe("status").out())
                .contains("Node", status.task("doomed").path("node").asText() + ", 1 slot: ");
        ProcessHandle command =
                ProcessHandle.of(Long.parseLong(Files.readString(pid).strip())).orElseThrow();

        project.troupe("tell", "latest", "asker", "Mind the tabs.").expect(0);
        Project.await(
                "the message", () -> !project.journal("--kind", "user.told").isEmpty());
        project.troupe("approve", "latest", status.json().at("/approvals/0/id").asText())
                .expect(0);
        project.troupe("cancel", "latest", "doomed").expect(0);

        Project.Result run = running.get().expect(1);
        assertThat(run.statuses()).isEqualTo(Map.of("asker", "done", "doomed", "cancelled"));
        assertThat(project.changed(run)).containsExactly("approved.txt");
        assertThat(model.of("asker").get(1).news()).contains("Mind the tabs.");
        Project.await("the command's end", () -> !command.isAlive());
    }

    @Test
    void oneBudgetHoldsForAllNodesAndAResumeGoesOn() {
        project.init();
        model.on(
                "spender\\d",
                request -> request.step() < 6
                        ? call("read", "path", "README.md", "limit", request.step() + 1)
                        : say("Done."));
        long before = model.billedInput() + model.billedOutput();

        run("tasks: [{id: spender1, prompt: Work.}, {id: spender2, prompt: Work.}]", "--max-tokens", "9000")
                .expect(3);
        assertThat(model.billedInput() + model.billedOutput() - before).isBetween(1L, 9000L);
        project.troupe("resume", "--max-tokens", "900000").expect(0);

        assertThat(model.of("spender1")).hasSize(7);
        assertThat(model.of("spender2")).hasSize(7);
    }

    @Test
    void anAgentOnANodeUsesTheCoordinatorsMcpServer() throws IOException {
        List<String> line = FakeMcpServer.commandLine();
        Path config = Files.createDirectories(project.scratch.resolve("config/troupe"))
                .resolve("config.yaml");
        Files.writeString(
                config,
                "mcp-servers: {wiki: "
                        + Json.MAPPER.valueToTree(Map.of("command", line.get(0), "args", line.subList(1, line.size())))
                        + "}");
        model.on(
                "caller",
                call("wiki__pid"),
                call("write", "path", "odd.txt", "content", "half a pair", "\uD800", "\uDC00"));
        project.init();
        try {
            run("tasks: {id: caller, prompt: Work.}").expect(0);
        } finally {
            Files.delete(config);
        }

        assertThat(model.of("caller").get(1).news()).containsPattern("pid \\d+");
    }

    @Test
    void aTaskGoesToTheNodeThatHasItsModelsKeyAndPausesTheRunIfNoneHas() {
        project.init();
        model.on("picky\\d", say("Done."));

        Project.Result run = run("""
                tasks:
                  - {id: picky1, prompt: Work., model: anthropic/scripted}
                  - {id: picky2, prompt: Work., model: anthropic/scripted}
                  - {id: keyless, needs: [picky1, picky2], prompt: Work., model: gemini/scripted}
                """).expect(3);

        assertThat(Stream.of("picky1", "picky2")
                        .map(id -> run.task(id).path("node").asText()))
                .containsOnly(south.address());
        assertThat(run.text("reason")).contains("No node can serve the task keyless", "127.0.0.1:", "GEMINI_API_KEY");
        assertThat(project.journal("--kind", "node.left")).isEmpty();
    }

    @Test
    void nodesWithNoSandboxLeaveARunThatNeedsOne() {
        assumeTrue(Sandbox.detect(project.environment, project.scratch.resolve("state/troupe"))
                .active());
        project.init();

        Project.Result run =
                run("tasks: {id: a, run: touch a.txt}", "--sandbox", "on").expect(3);

        assertThat(run.text("reason")).contains("No node can serve the run", "it has no sandbox");
    }

    @Test
    void aNodeKnowsTheCheckoutsPathAndTheCoordinatorsKeysStayOutOfPromptJournalAndBranch() throws IOException {
        String key = "sk-only-the-coordinator-has-this";
        String committed = "sk-the-base-holds-this-one";
        project.init(".gitignore", ".env\n", "old.cfg", "tracked=" + committed)
                .put(".env", key + "\n")
                .environment
                .putAll(Map.of("OTHER_API_KEY", key, "THIRD_API_KEY", committed));
        model.on(
                "curious",
                call("read", "path", project.repo.resolve(".gitignore").toString()),
                call("read", "path", "old.cfg"),
                call("bash", "command", "cat .env; seq 99999; cat .env; cp .env leak"));

        Project.Result run =
                run("{copy: .env, tasks: {id: curious, prompt: Work.}}").expect(0);

        assertThat(model.of("curious").get(1).news()).contains(".env");
        assertThat(model.of("curious").get(3).text())
                .contains("tracked=[redacted]")
                .doesNotContain(key, committed);
        assertThat(project.changed(run)).isEmpty();
        assertThat(project.journal().toString()).contains("[redacted]").doesNotContain(key);
        assertThat(Files.readString(
                        Folders.list(project.repo.resolve(".git/troupe/runs/" + run.text("run") + "/output"))
                                .get(0)))
                .doesNotContain(key);
    }

    @Test
    void aNodeOrARunWithAnotherClustersCertificateIsRefused() throws Exception {
        String other = project.scratch.resolve("other").toString();
        project.init().troupe("cluster", "init", other).expect(0);

        Process node =
                project.start("node", "--cluster", other, "--listen", Cluster.freeAddress(), "--join", north.address());
        Project.Result run =
                project.runPlan("tasks: {id: a, run: 'true'}", "--cluster", other, "--join", north.address());

        assertThat(project.finish(node).expect(2).out()).isEmpty();
        assertThat(project.errorsOf(node)).contains("refused: the certificate in " + other, north.address());
        assertThat(run.expect(2).err()).contains("refused: the certificate");
        assertThat(project.troupe("runs", "--json").json()).isEmpty();
    }

    @Test
    void mistakesInTheSetUpAreNamedBeforeAnythingStarts() {
        String certificates = cluster.certificates.toString();
        String plan = "tasks: {id: a, run: 'true'}";
        project.init(".gitattributes", "*.bin filter=odd\n");

        assertThat(project.troupe("cluster", "init", certificates).expect(2).err())
                .contains("already holds");
        assertThat(project.troupe("node", "--listen", "127.0.0.1:1").expect(2).err())
                .contains("troupe cluster init");
        assertThat(project.troupe("node", "--cluster", certificates).expect(2).err())
                .contains("--listen");
        assertThat(project.troupe("node", "--cluster", certificates, "--listen", "0.0.0.0:7355")
                        .expect(2)
                        .err())
                .contains("names no machine");
        assertThat(project.troupe("node", "--cluster", certificates, "--listen", north.address())
                        .expect(2)
                        .err())
                .contains("cannot listen", "free port");
        assertThat(project.runPlan(plan, "--cluster", certificates).expect(2).err())
                .contains("--join");
        assertThat(project.runPlan(plan, "--cluster", certificates, "--join", "nowhere")
                        .expect(2)
                        .err())
                .contains("--join", "HOST:PORT");
        assertThat(project.runPlan(plan, "--cluster", "missing", "--join", north.address())
                        .expect(2)
                        .err())
                .contains("there is no", "missing");
        project.git("config", "filter.odd.smudge", "cat");
        assertThat(run(plan).expect(2).err()).contains("git filter", "--cluster off");
        assertThat(project.troupe("runs", "--json").json()).isEmpty();
    }
}
