package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.hang;
import static dev.troupe.agent.model.FakeReply.once;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.FakeRequest;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.support.io.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Real processes, killed and signalled. */
class CrashTest extends ProjectTest {
    private static FakeReply append(String text) {
        return call("bash", "command", "echo " + text + " >> log.txt");
    }

    @Test
    void afterAKillNoCallIsPaidTwiceAndACutCommandIsUndoneAndLeavesNoProcess() throws Exception {
        Path pid = project.scratch.resolve("pid");
        FakeModelServer model = project.init().serve();
        model.on(
                "work",
                append("kept"),
                call(
                        "bash",
                        "command",
                        "echo half >> log.txt; sleep 300 & echo $! > " + pid + ".new; mv " + pid + ".new " + pid
                                + "; wait"),
                append("after"));
        Process driver = project.start(project.plan(
                "tasks: [{id: first, run: echo once >> first.txt}, {id: work, prompt: Go., needs: first}]"));
        Project.await("the command", () -> Files.exists(pid));
        Path sleeper = Path.of(Files.readString(pid).strip());

        driver.destroyForcibly().waitFor();
        Project.await(
                "its child to end",
                () -> ProcessHandle.of(Long.parseLong(sleeper.toString()))
                        .flatMap(child -> child.info().command())
                        .isEmpty());
        assertThat(project.troupe("status", "--json").text("status")).isEqualTo("interrupted");
        Folders.delete(project.scratch.resolve("state"));
        Project.Result run = project.troupe("resume", "--json").expect(0);

        assertThat(model.of("work")).extracting(FakeRequest::step).containsExactly(0, 1, 2, 3);
        assertThat(model.of("work").get(2).news()).contains("interrupted");
        assertThat(project.landed(run, "log.txt") + project.landed(run, "first.txt"))
                .isEqualTo("kept\nafter\nonce\n");
    }

    @Test
    void aWorktreeThatIsDeletedDuringARunIsRebuiltAndNotTakenForAnAgentsWork() {
        project.init().serve().on("work", append("before"), FakeReply.from(request -> {
            Folders.list(project.scratch.resolve("state/troupe/worktrees"))
                    .forEach(pool -> Folders.delete(pool.resolve("1/tree")));
            return append("after");
        }));

        Project.Result run = project.runPlan("tasks: {id: work, prompt: Go.}").expect(0);

        assertThat(project.changed(run)).containsExactly("log.txt");
        assertThat(project.landed(run, "log.txt")).isEqualTo("before\nafter\n");
    }

    @Test
    void sigtermStopsCleanlyAndSaysHowToResume() throws Exception {
        FakeModelServer model = project.init().serve();
        model.on("work", append("kept"), once(hang(), say("Done.")));
        Process driver = project.start(project.plan("tasks: {id: work, prompt: Go.}"));
        Project.await("the second step", () -> model.requests().size() == 2);

        driver.toHandle().destroy();

        Project.Result stopped = project.finish(driver).expect(143);
        assertThat(stopped.text("status")).isEqualTo("interrupted");
        assertThat(stopped.err()).contains("troupe resume " + stopped.text("run"));
        assertThat(project.landed(project.troupe("resume", "--json").expect(0), "log.txt"))
                .isEqualTo("kept\n");
    }

    @Test
    void aForkKeepsTheEventsAndFilesOfItsMomentAndLeavesItsSourceAlone() {
        project.init().serve().on("work", append("shared"), once(append("first"), append("second")));
        Project.Result source =
                project.runPlan("tasks: {id: work, prompt: Go.}").expect(0);
        List<JsonNode> events = project.journal();
        int seq = events.stream()
                        .filter(event -> event.toString().contains("echo first"))
                        .findFirst()
                        .orElseThrow()
                        .path("seq")
                        .asInt()
                - 1;

        Project.Result fork = project.troupe("fork", source.text("run"), "--at", "" + seq, "--json")
                .expect(0);

        assertThat(project.journal(fork.text("run")).subList(0, seq)).isEqualTo(events.subList(0, seq));
        assertThat(project.landed(source, "log.txt") + project.landed(fork, "log.txt"))
                .isEqualTo("shared\nfirst\nshared\nsecond\n");
        assertThat(project.troupe("fork", "--at", "9999").expect(2).err()).contains("the events 1 to");
    }

    /** -Dkills=200 makes this the soak, and -Dseed repeats one. */
    @Test
    @Timeout(7200)
    void killsAtRandomInstantsEndInTheTreeOfAnUnbrokenRun() throws Exception {
        int wanted = Integer.getInteger("kills", 4);
        Random random = new Random(Long.getLong("seed", 1));
        IntStream.range(0, 6).forEach(n -> project.put("f" + n + ".txt", "end\n"));
        FakeModelServer model = project.init().serve();
        model.on(
                "edit\\.\\d",
                request -> request.step() == 4
                        ? say("Done.")
                        : call(
                                "edit",
                                "path",
                                "f" + (request.agent().charAt(5) - '1') + ".txt",
                                "old",
                                "end",
                                "new",
                                request.step() + "\nend"));
        String[] plan = project.plan("""
                verify: test -f moved/all.log
                tasks:
                  - {id: edit, each: {glob: "*.txt", per: 1}, prompt: Count., check: grep -q 3 "$1"}
                  - {id: mark, needs: edit, each: {glob: "*.txt", per: 1}, run: sed -i s/end/ends/ "$1"}
                  - {id: again, needs: mark, each: {glob: "*.txt", per: 1}, run: echo again >> "$1"}
                  - {id: tally, needs: again, each: {glob: "*.txt", per: 2}, scope: all.log, run: 'echo shard >> all.log; echo done >> "$1"'}
                  - {id: move, needs: tally, run: mkdir moved && mv *.txt all.log moved}
                """, "--parallel", "3");
        // In bubblewrap, the shards that only edit a file take the fast path.
        project.environment.put("TROUPE_SANDBOX", "auto");
        String expected =
                project.git("rev-parse", project.troupe(plan).expect(0).text("branch") + "^{tree}");
        int runs = 0;
        for (int kills = 0; kills < wanted; runs++) {
            int calls = model.requests().size();
            int killed = killUntilDone(plan, random, wanted - kills);
            Project.Result run = project.troupe("resume", "--json").expect(0);
            assertThat(project.git("rev-parse", run.text("branch") + "^{tree}")).isEqualTo(expected);
            assertThat(project.git("rev-list", "--count", "HEAD.." + run.text("branch")))
                    .as("a commit for each task")
                    .isEqualTo("22");
            assertThat(project.journal("--kind", "model.replied")).hasSize(30);
            assertThat(model.requests().size() - calls)
                    .as("only calls in flight are repeated")
                    .isLessThanOrEqualTo(30 + 3 * killed);
            kills += killed;
        }
        project.git("fsck", "--no-dangling");
        System.out.println(wanted + " kills over " + runs + " runs");
    }

    /** Most kills fall a random while after the journal has grown, and some while the process is still starting. */
    private int killUntilDone(String[] plan, Random random, int max) throws Exception {
        RunFolders runs = new RunFolders(project.repo.resolve(".git"));
        int before = runs.list().size();
        for (int kills = 0; ; kills++) {
            boolean begun = runs.list().size() > before;
            if (begun && kills >= max) {
                return kills;
            }
            long seq = begun
                    ? JournalReader.lastSeqHint(runs.find(RunFolders.LATEST).journal())
                    : 0;
            Process driver = begun ? project.start("resume") : project.start(plan);
            boolean early = random.nextInt(5) == 0;
            Project.await(
                    "progress",
                    () -> early
                            || !driver.isAlive()
                            || (runs.list().size() > before
                                    && JournalReader.lastSeqHint(
                                                    runs.find(RunFolders.LATEST).journal())
                                            > seq + 2));
            if (driver.waitFor(random.nextInt(early ? 2000 : 700), TimeUnit.MILLISECONDS)) {
                project.finish(driver).expect(0);
                return kills;
            }
            driver.destroyForcibly().waitFor();
        }
    }

    @Test
    void aFullDiskPausesTheRunAndItResumesOnceThereIsRoom() throws Exception {
        assumeTrue(
                new ProcessBuilder("sh", "-c", "unshare -Urm true").start().waitFor() == 0,
                "needs user namespaces, to mount a small disk");
        FakeModelServer model = project.init().serve();
        model.on(
                "work",
                append("kept"),
                call(
                        "bash",
                        "command",
                        "cat /dev/zero > " + project.repo + "/.git/troupe/filler; seq 5000; echo lost >> log.txt"),
                append("after"));
        String script = """
                mkdir .git/troupe && mount -t tmpfs -o size=8m tmpfs .git/troupe || exit 9
                "$@" --plan ../plan.yaml >&2; echo "exit $?" >&2
                rm .git/troupe/filler
                set -- "${@:1:$#-1}"
                "$@" resume --json
                """;
        project.put("../plan.yaml", "tasks: {id: work, prompt: Go.}");

        Project.Result run = project.finish(
                        project.startUnder(List.of("unshare", "-Urm", "bash", "-c", script, "bash"), "run"))
                .expect(0);

        assertThat(run.err()).contains("the journal could not be written", "No space left", "exit 3");
        assertThat(project.landed(run, "log.txt")).startsWith("kept\n").endsWith("after\n");
    }
}
