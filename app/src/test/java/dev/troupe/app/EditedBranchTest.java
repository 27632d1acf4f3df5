package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads and reworks a branch that the user has merged into or amended. */
class EditedBranchTest extends ProjectTest {
    private String branch = "";

    @BeforeEach
    void runShards() {
        project.init("a.txt", "old\n", "b.txt", "old\n");
        branch = project.runPlan("tasks: [{id: s, each: {glob: '*.txt', per: 1}, run: 'sed -i s/old/new/ $1'}]")
                .expect(0)
                .text("branch");
    }

    @Test
    void theDiffShowsAllThatMergesAddToMain() {
        project.git("branch", "old", branch);
        project.troupe("drop", "latest", "s.1").expect(0);
        project.commit("NEWS", "x\n");
        project.git("switch", "-c", "side");
        project.commit("SIDE", "x\n");
        project.git("switch", branch);
        project.git("merge", "--no-edit", "old");
        project.git("merge", "--no-edit", "side");
        for (String checkedOut : List.of("main", "side")) {
            project.git("switch", checkedOut);
            assertThat(project.troupe("diff").expect(0).out())
                    .contains("a.txt", "b.txt", "SIDE")
                    .doesNotContain("NEWS");
        }
    }

    @Test
    void theBranchThatARunStartedFromCountsAsMain() {
        project.git("switch", "-c", "develop");
        String run = project.runPlan("tasks: [{id: add, run: touch added}]")
                .expect(0)
                .text("branch");
        project.commit("NEWS", "x\n");
        project.git("switch", run);
        project.git("merge", "--no-edit", "develop");
        assertThat(project.troupe("diff", run).expect(0).out())
                .contains("added")
                .doesNotContain("NEWS");
    }

    /** One of the two merges is a fast-forward, since that shard landed last. */
    @ParameterizedTest
    @ValueSource(strings = {"s.1", "s.2"})
    void aDroppedChangeThatAMergePutsBackIsNamedAndCountsAsDone(String task) {
        project.git("branch", "old", branch);
        project.troupe("drop", "latest", task).expect(0);
        project.git("switch", branch);
        project.git("merge", "--no-edit", "old");
        project.git("switch", "main");

        Project.Result resumed = project.troupe("resume", "--json").expect(0);

        assertThat(resumed.json().path("warnings").toString()).contains("put back the change of " + task);
        assertThat(resumed.statuses()).containsEntry(task, "done");
        assertThat(resumed.text("commit"))
                .isEqualTo(project.git("rev-parse", branch).strip());
        Project.Result again = project.troupe("drop", "latest", task, "--json");
        if (again.code() == 0) {
            assertThat(project.changed(again)).hasSize(1);
        } else {
            assertThat(again.err()).contains("undo its change by hand");
        }
    }

    @Test
    void anotherEditToADroppedShardsFileLeavesItDropped() {
        project.troupe("drop", "latest", "s.1").expect(0);
        project.git("switch", branch);
        project.commit("a.txt", "mine\n").git("switch", "main");
        Project.Result resumed = project.troupe("resume", "--json").expect(0);
        assertThat(resumed.statuses()).containsEntry("s.1", "dropped");
        assertThat(resumed.json().path("warnings")).isEmpty();
    }

    @Test
    void anAmendedCommitStaysGuardedAfterItWasReplayed() {
        project.git("switch", branch);
        String task = project.git("log", "-1", "--format=%(trailers:key=Troupe-Task,valueonly)")
                .strip();
        project.put("MINE", "mine\n").git("add", "MINE");
        project.git("commit", "--amend", "--no-edit");
        project.git("switch", "main");
        project.troupe("redo", "latest", task.equals("s.1") ? "s.2" : "s.1").expect(0);
        project.commit("NEWS", "x\n");
        project.troupe("resume", "--onto", "main").expect(0);

        assertThat(project.troupe("drop", "latest", task).expect(1).err()).contains("your edit would be lost");
        project.commit("MINE", "theirs\n");
        assertThat(project.troupe("resume", "--onto", "main").expect(1).err())
                .contains("your edit to it would be lost");
        assertThat(project.git("show", branch + ":MINE").strip()).isEqualTo("mine");
    }

    @Test
    void anAmendedCommitIsNotTakenOff() {
        project.git("switch", branch);
        String task = project.git("log", "-1", "--format=%(trailers:key=Troupe-Task,valueonly)")
                .strip();
        project.put("a.txt", "mine\n").git("commit", "-a", "--amend", "--no-edit");
        project.git("switch", "main");
        assertThat(project.troupe("redo", "latest", task).expect(1).err()).contains("your edit would be lost");
        project.troupe("drop", "latest", task).expect(1);
        assertThat(project.git("show", branch + ":a.txt").strip()).isEqualTo("mine");
    }

    @Test
    void aWarningSaysThatTheNewBasesChangeWasDiscarded() {
        String run = project.runPlan("tasks: [{id: remove, run: rm a.txt}]")
                .expect(0)
                .text("branch");
        project.commit("a.txt", "mended\n");
        assertThat(project.troupe("resume", run, "--onto", "main", "--json")
                        .expect(0)
                        .out())
                .contains("the change to a.txt from the new base", "was discarded when remove ran again")
                .doesNotContain("order the tasks");
    }
}
