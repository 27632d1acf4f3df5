package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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
        project.git("switch", "main");
        assertThat(project.troupe("diff").expect(0).out())
                .contains("a.txt", "b.txt", "SIDE")
                .doesNotContain("NEWS");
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
