package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.Project.Result;
import dev.troupe.coordinator.landing.BranchRewriter;
import dev.troupe.coordinator.landing.Rework;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent.RunResumed;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.RunState;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Moves finished runs onto a new base, and redoes and drops their tasks. */
class ReworkTest extends ProjectTest {
    private static final String MIGRATION = """
            verify: '! git grep -nw old'
            tasks:
              - {id: add, run: echo new >> lib}
              - {id: calls, needs: [add], each: {glob: '*.txt', grep: old, per: 1}, run: 'sed -i s/old/new/ "$@"'}
              - {id: remove, needs: [calls], run: sed -i /old/d lib}
            """;
    private static final String SHARDS = """
            tasks:
              - {id: calls, each: {glob: '*.txt', grep: old, per: 1}, run: 'sed -i s/old/new/ "$@"'}
            """;

    @BeforeEach
    void makeRepository() {
        project.init("lib", "old\n", "a.txt", "old\n", "b.txt", "old\n");
    }

    private Result troupe(String... arguments) {
        return project.troupe(
                Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new));
    }

    private List<String> tasksOn(Result run) {
        return project.git(
                        "log",
                        "--reverse",
                        "--format=%(trailers:key=Troupe-Task,valueonly)",
                        run.text("base") + ".." + run.text("branch"))
                .lines()
                .filter(line -> !line.isEmpty())
                .toList();
    }

    private void commitOnBranch(Result run, String path, String content) {
        project.git("switch", run.text("branch"));
        project.put(path, content).git("add", "-A");
        project.git("commit", "--author=Ada <ada@example.com>", "--date=@1000000000 +0200", "-m", "Mine\n\nWhy.");
        project.git("switch", "main");
    }

    @Test
    void aNewBaseKeepsThePlansOrderTheUsersCommitAndTheOldTip() {
        Result first = project.runPlan(MIGRATION).expect(0);
        commitOnBranch(first, "mine", "x\n");
        String oldTip = project.git("rev-parse", first.text("branch")).strip();
        project.commit("a.txt", "old\nold too\n", "c.txt", "old\n");
        assertThat(project.troupe("status").err()).contains("--onto main");

        Result moved = troupe("resume", "--onto", "main").expect(0);

        assertThat(moved.text("base"))
                .isEqualTo(project.git("rev-parse", "main").strip());
        assertThat(project.landed(moved, "a.txt")).isEqualTo("new\nnew too\n");
        assertThat(tasksOn(moved)).containsExactly("add", "calls.2", "calls.1", "calls.3", "remove");
        assertThat(project.git("log", "--format=%an %at %B", moved.text("branch"), "--", "mine"))
                .startsWith("Ada 1000000000 Mine\n\nWhy.");
        assertThat(project.git("for-each-ref", "--points-at", oldTip, "refs/troupe/"))
                .contains("/before/");
        assertThat(project.troupe("status").err()).doesNotContain("--onto");
    }

    @Test
    void aFileThatTheBaseAddsGoesThroughEachTaskInTurn() {
        project.runPlan("""
                        tasks:
                          - {id: move, each: {glob: '*.txt', per: 1}, scope: ['*.md'], run: 'mv $1 $1.md'}
                          - {id: sign, needs: [move], each: {glob: '*.md', per: 1}, run: 'echo signed >> $1'}
                        """).expect(0);
        project.commit("c.txt", "third\n");
        Result moved = troupe("resume", "--onto", "main").expect(0);
        assertThat(project.landed(moved, "c.txt.md")).isEqualTo("third\nsigned\n");
        assertThat(project.landed(moved, "a.txt.md")).isEqualTo("old\nsigned\n");
    }

    @Test
    void aWorkListIsAskedAgainButNotForADroppedShard() {
        project.runPlan("""
                        tasks:
                          - {id: calls, each: {from: 'grep -l old *.txt', per: 1, rounds: 1}, run: 'sed -i s/old/new/ "$@"'}
                        """).expect(0);
        troupe("drop", "latest", "calls.1").expect(0);
        project.commit("c.txt", "old\n");
        assertThat(project.changed(troupe("resume", "--onto", "main").expect(0)))
                .containsExactly("b.txt", "c.txt");
    }

    @Test
    void aUsersCommitThatConflictsStopsItUntilTheyHaveMerged() {
        Result first = project.runPlan(SHARDS).expect(0);
        commitOnBranch(first, "lib", "mine\n");
        project.commit("lib", "theirs\n", "c.txt", "old\n");
        int events = project.journal().size();
        assertThat(troupe("resume", "--onto", "main").expect(1).err()).contains("(Mine)", "lib");
        assertThat(project.journal()).hasSize(events);

        project.git("switch", first.text("branch"));
        project.git("merge", "-X", "ours", "main");
        project.git("switch", "main");
        Result moved = troupe("resume", "--onto", "main").expect(0);
        assertThat(project.landed(moved, "lib")).isEqualTo("mine\n");
        assertThat(project.landed(moved, "c.txt")).isEqualTo("new\n");
    }

    @Test
    void aShardThatRenamedItsFileCanBeRedoneAfterANewBase() {
        project.runPlan("tasks: [{id: move, each: {glob: '*.txt', per: 1}, scope: ['*.md'], run: 'mv $1 $1.md'}]")
                .expect(0);
        project.commit("other", "x\n");
        troupe("resume", "--onto", "main").expect(0);
        Result redone = troupe("redo", "latest", "move.1").expect(0);
        assertThat(tasksOn(redone)).containsExactly("move.2", "move.1");
        assertThat(project.landed(redone, "a.txt.md")).isEqualTo("old\n");
    }

    @Test
    void aDropIsVerifiedAndARedoBringsItBack() {
        project.runPlan("keep_green: true\nverify: 'grep -q old lib || grep -q new a.txt'\n"
                        + MIGRATION.substring(MIGRATION.indexOf("tasks:")))
                .expect(0);
        Result dropped = troupe("drop", "latest", "calls.1").expect(1);
        assertThat(dropped.statuses()).containsEntry("calls.1", "dropped");
        assertThat(dropped.text("reason")).contains("Verify is red");
        assertThat(project.landed(troupe("redo", "latest", "calls.1").expect(0), "a.txt"))
                .isEqualTo("new\n");
    }

    @Test
    void aResumeFinishesADropThatWasKilledBeforeTheBranchMovedAndKeepsALaterCommit() {
        Result first = project.runPlan(SHARDS).expect(0);
        Repository repository = Repository.find(project.repo, project.environment);
        RunFolder folder = repository.runs().find("latest");
        RunState run = RunState.read(folder);
        try (Journal journal = Journal.tryOpen(folder.journal()).orElseThrow()) {
            journal.appendNow(List.of(new EventDraft(null, new RunResumed(run.id(), run.options(), false, null))));
            journal.appendNow(new BranchRewriter(repository, run.id(), text -> text)
                    .prepare(run, new Rework.Drop("calls.1"), false));
        }
        commitOnBranch(first, "mine", "x\n");

        assertThat(project.changed(troupe("resume").expect(0))).containsExactly("b.txt", "mine");
    }

    @Test
    void aShardIsFoundAfterTheUsersOwnRebase() {
        Result first = project.runPlan(SHARDS).expect(0);
        project.commit("other", "x\n");
        project.git("rebase", "main", first.text("branch"));
        project.git("switch", "main");
        assertThat(project.changed(troupe("drop", "latest", "calls.1").expect(0)))
                .containsExactly("b.txt");
    }

    @Test
    void whatCannotBeDoneChangesNothing() {
        Result first = project.runPlan(MIGRATION).expect(0);
        int events = project.journal().size();
        assertThat(troupe("drop", "latest", "add").expect(1).err()).contains("'remove'");
        assertThat(troupe("drop", "latest", "cals").expect(2).err()).contains("calls.1");
        assertThat(troupe("redo", "latest", "calls.1", "Better.").expect(2).err())
                .contains("model");
        assertThat(troupe("resume", "--onto", "mian").expect(2).err()).contains("mian");
        assertThat(project.journal()).hasSize(events);
        assertThat(project.git("rev-parse", first.text("branch")).strip()).isEqualTo(first.text("commit"));
    }
}
