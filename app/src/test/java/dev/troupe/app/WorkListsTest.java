package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeReply;
import dev.troupe.app.Project.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkListsTest extends CheckoutFixture {
    /** Like a compiler, it stops at the first file with an error. */
    private static final String FIRST = "from: 'git grep -l old | head -1'";

    private static final String SWAP = "perl -pi -e s/old/new/ \"$@\"";

    private static String reason(Result result, String task) {
        return result.task(task).path("reason").asText();
    }

    @Test
    void aTaskFailsWithWhatItsRoundsLeftAndARetryGoesOn() {
        project.init("a", "old\n", "b", "old\n", "c", "old\n");

        Result first = project.runPlan("""
                tasks:
                - {id: fix, each: {%s, rounds: 2}, run: '%s'}
                - {id: after, needs: fix, run: 'cat a b c > all'}
                """.formatted(FIRST, SWAP)).expect(1);
        Result second = project.troupe("resume", "--retry", "--json").expect(0);

        assertThat(first.statuses())
                .isEqualTo(Map.of("fix", "failed", "fix.1", "done", "fix.2", "done", "after", "skipped"));
        assertThat(reason(first, "fix")).contains("each.rounds", "1 file: c.");
        assertThat(second.statuses()).containsOnlyKeys("fix.1", "fix.2", "fix.3", "after");
        assertThat(project.landed(second, "all")).isEqualTo("new\nnew\nnew\n");
    }

    @Test
    void theWayAFromCommandEndsDecidesItsTask() {
        project.init("a", "old\n", "tool.sh", "no-such-program\n");

        Result result = project.runPlan("""
                tasks:
                - {id: quiet, each: {from: 'true'}, run: 'true'}
                - {id: none, each: {from: "true\\ngit grep -l absent", optional: true}, run: 'true'}
                - {id: missing, each: {from: bash tool.sh}, run: 'true'}
                - {id: filtered, each: {from: 'echo "a:1: bad"; exit 2', glob: '*.sh'}, run: 'true'}
                - {id: survey, kind: investigate, each: {from: echo a}, run: 'true'}
                - {id: unordered, each: {glob: a, order: echo no graph; exit 3}, run: 'true'}
                """).expect(1);

        assertThat(result.statuses())
                .isEqualTo(Map.of(
                        "quiet", "failed",
                        "none", "done",
                        "missing", "failed",
                        "filtered", "done",
                        "survey.1", "done",
                        "unordered", "failed"));
        assertThat(reason(result, "missing")).contains("no-such-program");
        assertThat(reason(result, "unordered")).contains("no graph");
        assertThat(result.json().path("warnings").toString()).contains("filtered: each.from fails");
    }

    @Test
    void aShardAfterAFailedOneIsSkippedUntilThatOneIsMended() {
        project.init("app/f", "old\n", "lib/f", "old\n", "other/f", "old\n");
        String plan = "tasks: {id: port, each: {glob: '*/f', order: echo lib app, per: 1}, run: '%s'}";

        Result first = project.runPlan(plan.formatted("test $1 != ./lib/f; echo new > $1"))
                .expect(1);
        Result second = project.troupe(
                        "resume", "--plan", project.plan(plan.formatted("x=$(cat lib/f); echo $x+ > $1"))[2], "--json")
                .expect(0);

        assertThat(first.statuses()).isEqualTo(Map.of("port.1", "skipped", "port.2", "failed", "port.3", "done"));
        assertThat(reason(first, "port.1")).contains("port.2");
        assertThat(project.landed(second, "app/f")).isEqualTo("old++\n");
    }

    @Test
    void aKilledRunKeepsItsRoundsItsParamsAndItsFolder() throws IOException, InterruptedException {
        project.init("a", "old\n", "b", "old\n");
        sandbox("off");
        Path reached = project.scratch.resolve("reached");
        Files.writeString(
                project.scratch.resolve("mod.sh"),
                "if [ $1 = ./b ] && [ ! -e %s ]; then touch %1$s; sleep 60; fi; echo \"$id\" > $1".formatted(reached));
        String plan = """
                params: {id: null}
                tasks: {id: fix, each: {%s}, run: 'sh "$TROUPE_PLAN_DIR/mod.sh" "$@"'}
                """.formatted(FIRST);

        Process process = project.start(project.plan(plan, "--set", "id=$(x) = y"));
        Project.await("the second round", () -> Files.exists(reached));
        process.destroyForcibly().waitFor();
        Result result = project.troupe("resume", "--json").expect(0);

        assertThat(result.statuses()).containsOnlyKeys("fix.1", "fix.2");
        assertThat(project.landed(result, "b")).isEqualTo("$(x) = y\n");
    }

    @Test
    void aNewPlanInheritsWhatWasSetAndTakesItsOwnDefaults() {
        project.init("src/a", "f(x)\n", "src/b", "fx\n");
        String plan = """
                params: {call: null, glob: src, word: %s}
                tasks:
                - id: fix
                  each: {glob: '{{glob}}/*', grep: '^{{call}}$'}
                  run: test $word = two; echo "$call $word {{word}}" > $1
                """;

        project.runPlan(plan.formatted("one"), "--set", "call=f(x)").expect(1);
        Result result = project.troupe("resume", "--plan", project.plan(plan.formatted("two"))[2], "--json")
                .expect(0);

        assertThat(project.changed(result)).containsExactly("src/a");
        assertThat(project.landed(result, "src/a")).isEqualTo("f(x) two {{word}}\n");
    }

    @Test
    void mistakesInParamsAreRefusedByName() {
        project.init("a", "");
        String task = "tasks: {id: a, run: 'true'}";

        assertThat(project.runPlan("params: {name: x}\n" + task, "--set", "nmae=y")
                        .expect(2)
                        .err())
                .contains("nmae", "name");
        assertThat(project.runPlan("params: {PATH: x}\n" + task).expect(2).err())
                .contains("'PATH'");
        assertThat(project.runPlan(task, "--set", "name").expect(2).err()).contains("NAME=VALUE");
        assertThat(project.troupe("run", "A goal", "--set", "a=b").expect(2).err())
                .contains("--plan");
        assertThat(project.typing("tasks: {id: a, run: ls $TROUPE_PLAN_DIR}", false, "run", "--plan", "-")
                        .expect(2)
                        .err())
                .contains("TROUPE_PLAN_DIR");
        assertThat(project.runPlan("tasks: {id: a, run: ls $TROUPE_PLAN_DIR}", "--cluster", "certs")
                        .expect(2)
                        .err())
                .contains("TROUPE_PLAN_DIR", "--cluster off");
    }

    @Test
    void aPlanInTheCheckoutReachesItsUntrackedScriptButNoSecretAndNoJournal() {
        project.init("a", "");
        sandbox("on");
        project.put(".env", "A=private\n", "mod.txt", "beside\n", "plan.yaml", """
                tasks:
                - id: look
                  run: |
                    cd "$TROUPE_PLAN_DIR"
                    ! touch new
                    { cat .env mod.txt; ls -A .git; } > "$OLDPWD/a"
                """);

        Result result = project.troupe("run", "--plan", "plan.yaml", "--json").expect(0);

        assertThat(project.landed(result, "a")).isEqualTo("beside\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"from", "order"})
    void aPlannersListingCommandDoesNotRunBeforeItIsApproved(String key) {
        project.init("a", "old\n");
        sandbox("off");
        Path ran = project.scratch.resolve("ran");
        project.serve()
                .on(
                        "planner",
                        plan(Map.of("id", "fix", "run", "true", "each", Map.of("glob", "a", key, "touch " + ran))));

        Result result = project.troupe("run", "Mend it", "--approve", "ask", "--json");

        assertThat(result.text("status")).isEqualTo("paused");
        assertThat(result.out()).contains("touch " + ran);
        assertThat(ran).doesNotExist();
    }

    @Test
    void aPlannerHearsOfABrokenFromButNotOfOneThatIsQuietUntilItsNeedsAreDone() {
        project.init("a", "fine\n");
        Map<String, Object> define = Map.of("id", "define", "run", "echo old > a");
        Function<String, Map<String, Object>> fix =
                from -> Map.of("id", "fix", "needs", List.of("define"), "run", SWAP, "each", Map.of("from", from));
        project.serve()
                .on("planner", plan(define, fix.apply("gti grep -l old")), plan(define, fix.apply("git grep -l old")));

        Result result =
                project.troupe("run", "Mend it", "--approve", "auto", "--json").expect(0);

        assertThat(project.model.of("planner").get(1).news()).contains("each.from", "gti");
        assertThat(project.journal("--kind", "plan.tried").get(1).toString()).contains("\"problems\":[]");
        assertThat(project.landed(result, "a")).isEqualTo("new\n");
    }

    @Test
    void noAgentSilencesTheScriptThatListsItsWork() {
        project.init("a", "old\n", "list.sh", "git grep -l ^old\n");
        project.serve().on("fix.1", bash("echo true > list.sh"), say("Done."));

        Result result = project.runPlan(
                        "tasks: {id: fix, each: {from: sh list.sh}, scope: '**', prompt: Mend.}", "--approve", "auto")
                .expect(1);

        assertThat(reason(result, "fix")).contains("changed nothing", "1 file: a.");
    }

    @Test
    void aPlannersFromGivesNoShardAScriptOfVerify() {
        project.init("a", "old\n", "test.sh", "# old\n");
        project.serve()
                .on("planner", plan(Map.of("id", "fix", "run", SWAP, "each", Map.of("from", "git grep -l old"))));

        Result result = project.troupe("run", "Mend it", "--verify", "sh test.sh", "--approve", "auto", "--json")
                .expect(0);

        assertThat(project.changed(result)).containsExactly("a");
    }

    @Test
    void roundsOrderAndParamsHoldOnACluster() throws IOException {
        project.init("app", "old\n", "lib", "old\n", "z", "old\n");
        Files.writeString(project.scratch.resolve("pairs"), "lib app\n");
        Cluster cluster = new Cluster(project);
        Cluster.Worker node = cluster.node("north");

        Result result = project.troupe(cluster.plan("""
                params: {word: new}
                tasks:
                - id: fix
                  each: {from: git grep -l ^old | head -2, order: cat "$TROUPE_PLAN_DIR/pairs", per: 1}
                  run: seen=$(grep -c $word lib || true); echo "$word $seen $NODE" > $1
                """, node)).expect(0);

        assertThat(project.landed(result, "app")).isEqualTo("new 1 north\n");
        assertThat(project.changed(result)).containsExactly("app", "lib", "z");
    }

    private static FakeReply plan(Object... tasks) {
        return call("submit_plan", "tasks", List.of(tasks));
    }
}
