package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.app.Project.Result;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways to finish a run that has left some tasks undone. */
class LastFilesTest extends CheckoutFixture {
    private static final String SHARDS =
            "tasks: [{id: add, each: {glob: '*.txt', per: %d}, run: '%s'}, {id: last, needs: add, run: touch last}]";
    private static final String ADD = "for f; do echo new >> $f; done";

    private Result partlyDone() {
        project.init("a.txt", "a\n", "b.txt", "hard\n", "c.txt", "c\n", "d.txt", "hard\n");
        Result result = run(SHARDS.formatted(1, "! grep hard $1 && " + ADD)).expect(1);
        assertThat(project.changed(result)).containsExactly("a.txt", "c.txt");
        return result;
    }

    private Result resume(String plan) {
        String[] arguments = project.plan(plan);
        arguments[0] = "resume";
        return harmless(() -> project.troupe(arguments));
    }

    private String all(Result result) {
        return sh("for f in a.txt b.txt c.txt d.txt last; do git show " + result.text("branch") + ":$f; done");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10})
    void aNewPlanTakesOnlyTheFilesOfUnfinishedShards(int per) {
        partlyDone();

        Result result = resume(SHARDS.formatted(per, ADD)).expect(0);

        assertThat(all(result)).isEqualTo("a\nnew\nhard\nnew\nc\nnew\nhard\nnew\n");
    }

    @Test
    void aRetryBuildsOnTheUsersCommitsOnceTheBranchIsNoLongerCheckedOut() {
        String branch = partlyDone().text("branch");
        sh("git switch -q " + branch + "; echo b > b.txt; echo d > d.txt; git commit -qam 'By hand'");

        assertThat(harmless(() -> project.troupe("resume", "--retry")).expect(2).err())
                .contains("is checked out");
        sh("GIT_SEQUENCE_EDITOR='echo break >>' git rebase -qi HEAD~1");
        assertThat(harmless(() -> project.troupe("resume", "--retry")).expect(2).err())
                .contains("rebasing");
        sh("git rebase --continue; git switch -q main");
        Result result =
                harmless(() -> project.troupe("resume", "--retry", "--json")).expect(0);

        assertThat(all(result)).isEqualTo("a\nnew\nb\nnew\nc\nnew\nd\nnew\n");
    }

    @Test
    void aBranchThatIsCheckedOutDuringTheRunPausesIt() {
        project.init();
        Result paused = project.runPlan(command(
                        "touch a; cd %s; git worktree add -q ../look $(git for-each-ref --format='%%(refname:short)' refs/heads/troupe)"
                                .formatted(project.repo)))
                .expect(3);

        assertThat(paused.text("reason")).contains("is checked out");
        assertThat(project.changed(paused)).isEmpty();
        sh("git worktree remove ../look");
        assertThat(project.changed(project.troupe("resume", "--json").expect(0)))
                .containsExactly("a");
    }

    @Test
    void aCommitThatMendsARedResultIsVerifiedOnResume() {
        project.init();
        String branch = run("verify: test ! -e bad\n" + command("touch bad good"), "--repairs", "0")
                .expect(1)
                .text("branch");
        sh("git switch -q " + branch + "; git rm -q bad; git commit -qm Mend; git switch -q main");

        Result result = project.troupe("resume", "--json").expect(0);

        assertThat(result.json().path("verified").asBoolean()).isTrue();
        assertThat(project.changed(result)).containsExactly("good");
    }

    @Test
    void thePlannerReplacesWhatDidNotFinishOnlyAsOftenAsAllowed() {
        FakeModelServer model = project.init().serve();
        model.on(
                "planner",
                request -> call(
                        "submit_plan",
                        "goal",
                        "Go",
                        "tasks",
                        model.of("planner").size() == 1
                                ? List.of(
                                        Map.of("id", "easy", "run", "echo once >> easy"),
                                        Map.of("id", "hard", "run", "echo too-hard; false"))
                                : List.of(
                                        Map.of("id", "part", "needs", "easy", "run", "cp easy part"),
                                        Map.of("id", "rest", "run", "false"))));

        Result result = harmless(() -> project.troupe("run", "Go", "--replans", "1", "--json"))
                .expect(1);

        assertThat(model.of("planner")).hasSize(2);
        assertThat(model.of("planner").get(1).text()).contains("too-hard");
        assertThat(result.statuses())
                .isEqualTo(Map.of("easy", "done", "hard", "cancelled", "part", "done", "rest", "failed"));
        assertThat(project.landed(result, "part")).isEqualTo("once\n");
    }
}
