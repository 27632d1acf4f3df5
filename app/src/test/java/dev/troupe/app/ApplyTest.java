package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.Project.Result;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Taking a result: include-dirty, diff, apply and gc. */
class ApplyTest extends CheckoutFixture {
    private static final String EDIT = "perl -pi -e 's/line 1\\./THEIRS/' a.txt";

    @Test
    void applyMergesBesideEditsOfEveryKindAndASecondTimeChangesNothing() {
        project.init(
                "a.txt", LINES, "hidden.txt", LINES, "old/b.txt", "b\n", "staged.txt", "s\n", ".gitignore", "*.gen\n");
        run(command(EDIT + " hidden.txt; mv old new; echo x > forced.gen; git add -f forced.gen"))
                .expect(0);
        project.commit("later.txt", "later\n");
        sh(
                "git update-index --assume-unchanged hidden.txt; echo MINE | tee -a a.txt hidden.txt staged.txt old/notes.txt; git add staged.txt");

        apply();

        assertThat(List.of(read("a.txt"), read("hidden.txt")))
                .containsOnly(LINES.replace("line 1.", "THEIRS") + "MINE\n");
        assertThat(sh("cat new/b.txt old/notes.txt forced.gen later.txt; test ! -e old/b.txt"))
                .isEqualTo("b\nMINE\nx\nlater\n");
        assertThat(harmless(() -> project.troupe("apply")).expect(0).out()).contains("Nothing to apply");
    }

    @Test
    void aConflictOrAnythingInTheWayChangesNothing() {
        project.init("a.txt", LINES, "was/file", "f\n", ".gitignore", "*.gen\n");
        run(command(EDIT + "; rm -r was; mkdir out.gen; echo x | tee was new.txt out.gen/x one.gen; git add -f *.gen"))
                .expect(0);

        Map.of(
                        "echo MINE > a.txt",
                        "a.txt",
                        "echo MINE > new.txt",
                        "new.txt",
                        "echo MINE > one.gen",
                        "one.gen",
                        "echo MINE > out.gen",
                        "out.gen/x",
                        "echo MINE > was/kept.gen",
                        "was")
                .forEach((edit, path) -> {
                    sh(edit);
                    assertThat(refusedApply()).contains("nothing was changed", path);
                    sh("git reset -q --hard; git clean -fdxq");
                });
    }

    @Test
    void applyingAFailedRunSaysThatItIsOnlyAPart() {
        project.init();
        run("tasks: [{id: a, run: touch a}, {id: b, run: 'touch b; false'}]").expect(1);

        assertThat(apply().err()).contains("only what has landed");
        assertThat(sh("git status -s")).isEqualTo("?? a\n");
    }

    @Test
    void applyWaitsForAnUnfinishedMerge() {
        project.init("a.txt", LINES, "b.txt", "b\n");
        run(command(EDIT)).expect(0);
        sh("echo one > b.txt; git stash -q; echo two > b.txt; git commit -qam Two; git stash pop || true");

        assertThat(harmless(() -> project.troupe("apply")).expect(2).err()).contains("unresolved conflicts");
    }

    @Test
    void applyCannotRemoveAFileOutsideASparseCheckout() {
        project.init("near/a.txt", "a\n", "far/b.txt", "b\n");
        sh("git sparse-checkout set --sparse-index near");
        run(command("rm far/b.txt; echo x > near/a.txt")).expect(0);

        assertThat(refusedApply()).contains("far/b.txt", "sparse");
    }

    @Test
    void includeDirtyStartsFromTheFilesAndOnlyTheRunsOwnChangesComeBack() {
        project.init("a.txt", LINES, "gone.txt", "g\n", ".gitignore", "*.log\n");
        sh("echo DIRTY >> a.txt; rm gone.txt; echo new > new.txt; echo log > x.log");

        assertThat(run(command("test -e gone.txt && test ! -e new.txt"))
                        .expect(0)
                        .err())
                .contains("--include-dirty", "new.txt");
        run(command("test ! -e gone.txt; test ! -e x.log; echo more >> new.txt; " + EDIT), "--include-dirty")
                .expect(0);
        assertThat(project.troupe("diff").out()).contains("+THEIRS", "+more").doesNotContain("DIRTY", "gone.txt");
        sh("echo LATER >> a.txt");
        apply();

        assertThat(read("a.txt") + read("new.txt"))
                .isEqualTo(LINES.replace("line 1.", "THEIRS") + "DIRTY\nLATER\nnew\nmore\n");
    }

    @Test
    void gitApplyTakesTheDiffWhateverTheUsersSettings() {
        project.init("a.txt", LINES, "crlf.txt", "a\r\n", "image.png", "\0old", "old näme", "b\n".repeat(9));
        sh(
                "git config diff.noprefix true; git config color.ui always; git config diff.external false; git config diff.context 0");
        Result result = run(command(
                        EDIT
                                + "; chmod +x a.txt; printf 'b\\r' >> crlf.txt; printf '\\0new' > image.png; mv old* 'new näme'; ln -s a.txt link"))
                .expect(0);

        project.put("../patch", project.troupe("diff").expect(0).out());

        assertThat(sh("git apply --index --whitespace=nowarn ../patch; git diff-index --cached "
                        + result.text("branch")))
                .isEmpty();
        assertThat(project.troupe("diff", "--stat").out()).contains("5 files changed");
    }

    @Test
    void gcFreesMergedRunsAndWorktreesButNeitherMemoriesNorUnmergedWork() {
        project.init();
        project.serve().on("work", call("note", "text", "Tabs, not spaces.", "remember", true), bash("touch a"));
        Result merged = run("tasks: {id: work, prompt: Work.}").expect(0);
        Result unmerged = run(command("touch b")).expect(0);
        Result failed = run(command("touch c; false")).expect(1);
        sh("git merge -q " + merged.text("branch"));

        Result gc = harmless(() -> project.troupe("gc", "--json")).expect(0);

        assertThat(gc.json().path("tidied").toString()).isEqualTo("[\"" + merged.text("run") + "\"]");
        assertThat(sh("find ../state -name README.md; git gc -q --prune=now")).isEmpty();
        sh("git show " + unmerged.text("branch") + ":b "
                + failed.task("work").path("work").asText() + ":c");
        assertThat(project.troupe("diff", merged.text("run"), "--stat")
                        .expect(0)
                        .out())
                .contains("1 file changed");

        harmless(() -> project.troupe("gc", merged.text("run"), unmerged.text("run"), failed.text("run")))
                .expect(0);

        assertThat(sh("git for-each-ref")).doesNotContain("troupe");
        assertThat(project.troupe("runs", "--json").json()).isEmpty();
        assertThat(project.troupe("memory", "list").out()).contains("Tabs, not spaces.");
    }

    @Test
    void gcLeavesALiveRunAndACheckedOutBranchAlone() throws Exception {
        project.init();
        CompletableFuture<Result> live = project.inBackground(
                project.plan(command("touch a %s/started; %s".formatted(project.scratch, awaiting("go")))));
        Project.await("the command", () -> Files.exists(project.scratch.resolve("started")));

        project.troupe("gc").expect(0);
        assertThat(project.troupe("gc", "latest").expect(2).err()).contains("still running");
        sh("touch ../go");
        Result result = live.get().expect(0);

        assertThat(project.changed(result)).containsExactly("a");
        sh("git switch -q " + result.text("branch"));
        assertThat(project.troupe("gc", "latest").expect(2).err()).contains("is checked out");
    }
}
