package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.app.Project.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LandingTest extends CheckoutFixture {
    /** The command lands first, while the agent works on the same base. */
    private Result race(String command, String edit, FakeReply... afterwards) {
        List<FakeReply> steps = new ArrayList<>(List.of(bash(edit + "; " + awaitingLandings(1)), say("Done.")));
        steps.addAll(List.of(afterwards));
        project.serve().on("late", steps.toArray(FakeReply[]::new));
        return run(
                "tasks:\n- {id: late, prompt: Work., limits: {steps: 8}}\n- id: early\n  run: " + command,
                "--parallel",
                "2");
    }

    private String news(int step) {
        return project.model.of("late").get(step).news();
    }

    @Test
    void aConflictGoesBackToItsAuthorUntilNoMarkerIsLeft() {
        project.init("a.rst", "Start\n");

        Result result = race(
                        "printf 'Install\\n=======\\n' >> a.rst",
                        "printf 'Changes\\n=======\\nNone\\n' | cat a.rst - > b; mv b a.rst; git diff",
                        say("Done."),
                        bash("printf 'Start\\nInstall\\n=======\\nChanges\\n=======\\nNone\\n' > a.rst"))
                .expect(0);

        assertThat(news(2)).contains("conflicts", "a.rst");
        assertThat(news(3)).containsIgnoringCase("marker");
        assertThat(project.landed(result, "a.rst")).isEqualTo("Start\nInstall\n=======\nChanges\n=======\nNone\n");
    }

    @Test
    void markersNeverLandEvenInAMovedFile() {
        project.init("a.txt", "a\n");

        Result result = race("echo early > a.txt", "echo late > a.txt", bash("mv a.txt b.txt"))
                .expect(1);

        assertThat(result.statuses()).containsEntry("late", "limit");
        assertThat(project.changed(result)).containsExactly("a.txt");
        assertThat(project.landed(result, "a.txt")).isEqualTo("early\n");
    }

    @Test
    void conflictsWithoutMarkersAreExplainedAndTheAuthorsVersionCanBeHad() {
        project.init("gone.txt", "a\n", "image.png", "\0old");

        Result result = race(
                        "rm gone.txt; printf '\\0early' > image.png",
                        "echo b >> gone.txt; printf '\\0late' > image.png",
                        FakeReply.from(request -> bash("echo b > kept.txt; "
                                + request.news()
                                        .replaceFirst("(?s).*(git show \\w+:)PATH.*", "$1image.png > image.png"))))
                .expect(0);

        assertThat(news(2)).contains("modify/delete", "gone.txt, image.png", "landed first");
        assertThat(project.landed(result, "image.png")).isEqualTo("\0late");
        assertThat(sh("git ls-tree --name-only " + result.text("branch"))).isEqualTo("image.png\nkept.txt\n");
    }

    @Test
    void commandsOnOneFileAreRunAgainUntilAllHaveLanded() {
        project.init("list.txt", "");
        String tasks = IntStream.range(0, 8)
                .mapToObj(n -> "- {id: t%d, run: echo %d >> list.txt}\n".formatted(n, n))
                .collect(Collectors.joining());

        Result result = run("tasks:\n" + tasks, "--parallel", "4").expect(0);

        assertThat(project.landed(result, "list.txt").lines())
                .containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5", "6", "7");
    }

    @Test
    void theThirdConflictFailsATaskAndTheUsersCommitsDuringTheRunStay() {
        project.init("a.txt", "a\n");

        Result result = run(command("""
                echo task > a.txt
                cd %s
                branch=$(git for-each-ref --format='%%(refname)' refs/heads/troupe)
                blob=$(git rev-parse $branch | git hash-object -w --stdin)
                tree=$(printf '100644 blob %%s\\ta.txt\\n' $blob | git mktree)
                git update-ref $branch $(git commit-tree $tree -p $branch -m 'By hand')
                """.formatted(project.repo))).expect(1);

        assertThat(result.task("work").path("reason").asText()).contains("conflicted 3 times", "a.txt");
        assertThat(sh("git log --format=%s main.." + result.text("branch"))).isEqualTo("By hand\n".repeat(3));
        assertThat(project.git("show", result.task("work").path("work").asText() + ":a.txt"))
                .contains("task");
    }

    @Test
    void noTaskChangesMovesOrAddsAProtectedFile() {
        project.init("test/a.txt", "a\n");

        Result result = run("""
                protect: ['test/**']
                tasks:
                - {id: edit, run: echo x > test/a.txt}
                - {id: move, run: mv test moved}
                - {id: add, run: touch test/b.txt}
                - {id: mode, run: chmod +x test/a.txt}
                """).expect(1);

        assertThat(result.statuses().values()).containsOnly("failed");
        assertThat(project.changed(result)).isEmpty();
    }

    @Test
    void keepGreenLandsOneOfTwoChangesThatAreOnlyRedTogether() {
        project.init();

        Result result = run("""
                keep_green: true
                verify: '! { test -e a && test -e b; }'
                tasks: [{id: a, run: touch a}, {id: b, run: touch b}, {id: c, run: touch c}]
                """, "--parallel", "3").expect(1);

        assertThat(project.changed(result)).hasSize(2).contains("c");
        assertThat(result.json().path("verified").asBoolean()).isTrue();
    }

    @Test
    void keepGreenSendsTheCulpritBackToItsAgentWithTheOutput() {
        FakeModelServer model = project.init("a.txt", "fine\n").serve();
        model.on("work", bash("echo BROKEN > a.txt"), say("Done."), bash("echo mended > a.txt"));

        Result result = run("keep_green: true\nverify: '! grep -Hn BROKEN a.txt'\ntasks: {id: work, prompt: Work.}")
                .expect(0);

        assertThat(model.of("work").get(2).news()).contains("a.txt:1:BROKEN");
        assertThat(sh("git log -p main.." + result.text("branch")))
                .contains("+mended")
                .doesNotContain("BROKEN");
    }
}
