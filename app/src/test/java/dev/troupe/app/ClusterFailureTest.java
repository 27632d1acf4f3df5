package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeRequest;
import dev.troupe.workspace.shell.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Real node and coordinator processes that are killed, frozen and stopped. */
class ClusterFailureTest extends ProjectTest {
    private static final String TWO_TASKS = "tasks: [{id: t1, prompt: Work.}, {id: t2, prompt: Work.}]";

    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private FakeModelServer model;
    private Cluster cluster;

    /** Each agent logs four steps, and is kept waiting for its third. Its second leaves long output, which it reads last. */
    @BeforeEach
    void script() {
        model = project.init().serve().on("t\\d", request -> {
            if (request.step() == 2) {
                released.join();
            }
            if (request.step() == 4) {
                Matcher spilled = Pattern.compile("/troupe/output/\\w+\\.txt").matcher(request.text());
                return spilled.find()
                        ? call("grep", "pattern", "^54321$", "path", spilled.group())
                        : say("No output was kept.");
            }
            String log = "echo " + request.step() + " $NODE >> " + request.agent() + ".txt";
            return request.step() < 4
                    ? call("bash", "command", log + (request.step() == 1 ? "; seq 99999" : ""))
                    : say("Done.");
        });
        cluster = new Cluster(project);
    }

    @AfterEach
    void release() {
        released.complete(null);
    }

    private void awaitThirdStep(String... agents) throws InterruptedException {
        for (String agent : agents) {
            Project.await("the third step of " + agent, () -> model.of(agent).size() >= 3);
        }
    }

    private void awaitEvents(String kind, int count) throws InterruptedException {
        Project.await(
                count + " of " + kind, () -> project.journal("--kind", kind).size() >= count);
    }

    private List<String> logs(Project.Result run) {
        return Stream.of("t1.txt", "t2.txt")
                .map(file -> project.landed(run, file).replace('\n', ' ').strip())
                .toList();
    }

    @Test
    void aKilledFirstNodesTaskGoesOnElsewhereWithItsFilesAndTheNodeCanComeBack() throws Exception {
        Cluster.Worker north = cluster.node("north", "--slots", "1");
        Cluster.Worker south = cluster.node("south", "--slots", "1", "--join", north.address());
        CompletableFuture<Project.Result> running = project.inBackground(cluster.plan(TWO_TASKS, north));
        awaitThirdStep("t1", "t2");

        north.process().destroyForcibly().waitFor();
        released.complete(null);

        Project.Result run = running.get().expect(0);
        assertThat(logs(run))
                .containsExactlyInAnyOrder("0 north 1 north 2 south 3 south", "0 south 1 south 2 south 3 south");
        assertThat(run.err()).contains("node " + north.address() + " left");
        assertThat(model.requests().stream().filter(request -> request.step() == 5))
                .hasSize(2)
                .allSatisfy(request -> assertThat(request.news()).contains("54321:"));

        // It has no --join, and finds the cluster through the nodes that it has met.
        cluster.nodeAt("north", north.address(), "--slots", "1");
        String meet = "'touch %s/$NODE; until test -e %<s/north -a -e %<s/south; do sleep 0.1; done'"
                .formatted(Files.createDirectory(project.scratch.resolve("meet")));
        project.troupe(cluster.plan("tasks: [{id: a, run: %s}, {id: b, run: %<s}]".formatted(meet), south))
                .expect(0);
    }

    @Test
    void aFrozenNodeThatWakesLandsNothingAndServesAgain() throws Exception {
        Cluster.Worker north = cluster.node("north", "--slots", "2");
        Path finish = project.scratch.resolve("finish");
        CompletableFuture<Project.Result> running = project.inBackground(cluster.plan(
                TWO_TASKS + "\nverify: 'test ! -e t1.txt || until test -e %s; do sleep 0.1; done'".formatted(finish),
                north));
        awaitThirdStep("t1", "t2");
        // A node may join while a run is under way.
        Cluster.Worker south = cluster.node("south", "--slots", "2", "--join", north.address());
        awaitEvents("node.joined", 2);

        Cluster.signal(north.process(), "STOP");
        released.complete(null);
        awaitEvents("task.landed", 2);
        int written = project.journal("--agent", "t1").size()
                + project.journal("--agent", "t2").size();
        Cluster.signal(north.process(), "CONT");
        awaitEvents("node.joined", 3);
        Files.createFile(finish);

        Project.Result run = running.get().expect(0);
        assertThat(logs(run)).containsOnly("0 north 1 north 2 south 3 south");
        assertThat(project.journal("--agent", "t1").size()
                        + project.journal("--agent", "t2").size())
                .isEqualTo(written);
        assertThat(project.journal("--agent", "t1", "--kind", "agent.placed"))
                .extracting(entry -> entry.at("/data/attempt").asInt() + " "
                        + entry.at("/data/node").asText())
                .containsExactly("1 " + north.address(), "2 " + south.address());
    }

    @Test
    void aKilledCoordinatorResumesOnTheSameNodeAndRepeatsNoFinishedCall() throws Exception {
        Cluster.Worker north = cluster.node("north", "--slots", "2");
        Process coordinator = project.start(cluster.plan(TWO_TASKS, north, "--listen", Cluster.freeAddress()));
        awaitThirdStep("t1", "t2");

        coordinator.destroyForcibly().waitFor();
        released.complete(null);
        Project.Result run = project.troupe("resume", "--json").expect(0);

        assertThat(logs(run)).containsOnly("0 north 1 north 2 north 3 north");
        assertThat(model.of("t1")).extracting(FakeRequest::step).containsExactly(0, 1, 2, 2, 3, 4, 5);
        assertThat(project.journal("--agent", "t1", "--kind", "agent.placed"))
                .extracting(entry -> entry.at("/data/attempt").asInt())
                .containsExactly(1, 2);
    }

    @Test
    void whenTheLastNodeIsStoppedTheRunPausesAndCanFinishOnOneMachine() throws Exception {
        Cluster.Worker north = cluster.node("north", "--slots", "2");
        CompletableFuture<Project.Result> running =
                project.inBackground(cluster.plan(TWO_TASKS, north, "--outage-time", "5s"));
        awaitThirdStep("t1", "t2");

        north.process().toHandle().destroy();
        assertThat(north.process().waitFor()).isEqualTo(143);
        assertThat(running.get().expect(3).text("reason")).contains("No node has been reachable", "--cluster off");
        released.complete(null);
        project.environment.put("NODE", "home");
        Project.Result run =
                project.troupe("resume", "--cluster", "off", "--json").expect(0);

        assertThat(logs(run)).containsOnly("0 north 1 north 2 home 3 home");
        assertThat(run.task("t1").path("node").isNull()).isTrue();
    }

    @Test
    void aRunOutwaitsARestartOfItsOnlyNodeWhoseSandboxHidesTheClustersKey() throws Exception {
        assumeTrue(Sandbox.detect(project.environment, project.scratch.resolve("state/troupe"))
                .active());
        // The sandbox shows nothing of the temporary folder but what a variable such as this names.
        project.environment.put("GOROOT", cluster.certificates.toString());
        Cluster.Worker north = cluster.node("north", "--sandbox", "on");
        CompletableFuture<Project.Result> running = project.inBackground(cluster.plan(
                "tasks: [{id: t1, prompt: Work.}, {id: t2, prompt: Work.}, {id: spy, needs: t1, run: 'cat $GOROOT/*.pem > seen.txt'}]",
                north));
        awaitThirdStep("t1", "t2");

        north.process().toHandle().destroy();
        north.process().waitFor();
        released.complete(null);
        cluster.nodeAt("again", north.address(), "--sandbox", "on");

        Project.Result run = running.get().expect(0);
        assertThat(logs(run)).containsOnly("0 north 1 north 2 again 3 again");
        assertThat(project.landed(run, "seen.txt")).contains("CERTIFICATE").doesNotContain("PRIVATE KEY");
    }
}
