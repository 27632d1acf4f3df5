package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.Project.Result;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShardsTest extends CheckoutFixture {
    @Test
    void globGrepByAndPerDecideTheShardsAndProtectedFilesAndLinksAreInNone() {
        project.init(
                "top.js",
                "old\n",
                "api/pom.xml",
                "",
                "api/a.js",
                "old\n",
                "api/b.js",
                "x\nold\n",
                "api/src/c.js",
                "old\n",
                "api/clean.js",
                "bold\n",
                "api/in/pom.xml",
                "",
                "api/in/d.js",
                "old\n",
                "api/locked.js",
                "old\n",
                "web/e.js",
                "old\n");
        sh("ln -s top.js link.js; git add link.js; git commit -qm Link");

        Result result = run("""
                protect: ['**/locked.js']
                tasks:
                - id: mark
                  each: {glob: ['**/*.js', '!web/**'], grep: '^old$', by: pom.xml, per: 2}
                  run: echo "$TROUPE_DIR:" "$@" > "$1"
                """).expect(0);

        assertThat(project.changed(result).stream()
                        .map(path -> project.landed(result, path).strip()))
                .containsExactly(
                        "api: ./api/a.js ./api/b.js", "api/in: ./api/in/d.js", "api: ./api/src/c.js", ".: ./top.js");
    }

    @Test
    void anEmptyMatchFailsUnlessOptionalAndAShardKeepsToItsFiles() {
        project.init("a.txt", "a\n", "b.txt", "b\n");

        Result result = run("""
                tasks:
                - {id: typo, each: {glob: '*.tx'}, run: 'true'}
                - {id: absent, each: {glob: '*.txt', grep: zebra}, run: 'true'}
                - {id: maybe, each: {glob: '*.tx', optional: true}, run: 'false'}
                - {id: after, needs: maybe, run: touch after}
                - {id: greedy, each: {glob: '*.txt', per: 1}, run: echo x > b.txt}
                """).expect(1);

        assertThat(result.statuses())
                .isEqualTo(Map.of(
                        "typo",
                        "failed",
                        "absent",
                        "failed",
                        "maybe",
                        "done",
                        "after",
                        "done",
                        "greedy.1",
                        "failed",
                        "greedy.2",
                        "done"));
        assertThat(result.task("absent").path("reason").asText()).contains("2 files", "zebra");
        assertThat(result.task("greedy.1").path("reason").asText()).contains("outside its scope: b.txt");
    }

    @Test
    void shardsFollowFilesThatAnotherTaskRenamesOrDeletesMeanwhile() {
        project.init("a.txt", LINES, "b.txt", "b\n", "c.txt", "c\n".repeat(9), "d.txt", "d\n");

        Result result = run("""
                tasks:
                - id: add
                  each: {glob: '*.txt', per: 1}
                  run: touch %s/started; %s; for f; do echo more >> "$f"; done
                - id: move
                  run: %s; mv a.txt a.md; mv c.txt c.md; rm b.txt d.txt
                """.formatted(project.scratch, awaitingLandings(1), awaiting("started")), "--parallel", "3")
                .expect(0);

        assertThat(sh("git ls-tree --name-only " + result.text("branch"))).isEqualTo("a.md\nc.md\n");
        assertThat(project.landed(result, "a.md")).isEqualTo(LINES + "more\n");
        assertThat(project.landed(result, "c.md")).endsWith("c\nmore\n");
    }

    @Test
    void aShardHasAtMostFiveThousandFiles() {
        project.init();
        String plan = "tasks: {id: all, each: {glob: '*.md', per: %d}, run: 'true'}";

        run(plan.formatted(5000)).expect(0);
        assertThat(run(plan.formatted(5001)).expect(2).err()).contains("1 to 5,000");
    }

    @Test
    void aShardIsCutBeforeItsNamesOverflowACommandLine() {
        String folder = "f".repeat(200) + "/" + "g".repeat(200) + "/" + "h".repeat(200) + "/";
        IntStream.range(0, 700).forEach(n -> project.put(folder + n, ""));
        project.init();

        Result result = project.runPlan(
                        "tasks: {id: all, each: {glob: 'f*/**', per: 5000}, run: 'ls \"$@\" > /dev/null'}")
                .expect(0);

        assertThat(result.statuses()).containsOnlyKeys("all.1", "all.2");
    }
}
