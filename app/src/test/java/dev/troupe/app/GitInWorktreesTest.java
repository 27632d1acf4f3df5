package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.app.Project.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands that use git as they please. */
class GitInWorktreesTest extends CheckoutFixture {
    private void withHistory() {
        project.init("a.txt", "old\n", ".gitignore", "build/\n*.log\n", "src/b.txt", "b\n")
                .commit("a.txt", "a\n");
        sh("git branch old HEAD~1; git tag v1; echo stashed > a.txt; git stash -q; echo staged > s.txt; git add s.txt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "on"})
    void whateverACommandDoesToGitOnlyItsFilesLand(String mode) {
        sandbox(mode);
        withHistory();

        Result result = run("""
                tasks:
                - {id: commit, run: 'touch commit && git add -A && git commit -qm Mine'}
                - {id: amend, run: 'touch amend && git add -A && git commit -q --amend -m Mine'}
                - {id: stash, run: 'touch stash && git stash -qu && git stash pop -q && git stash clear'}
                - {id: switch, run: 'git switch -qc other && git branch -D old main && git tag -d v1 && git config a.b c && touch switch'}
                - {id: reset, run: 'echo x > a.txt && git commit -qam Mine && git reset -q --hard HEAD~1 && touch reset'}
                - {id: clean, run: 'git clean -fdxq && git gc -q --prune=now && touch clean'}
                - {id: delete, run: 'rm -rf .git && touch delete', check: git ls-files --error-unmatch delete}
                - {id: move, run: 'mkdir -p build && git mv src/b.txt build/b.txt'}
                """, "--parallel", "2").expect(0);

        assertThat(project.changed(result))
                .containsExactly(
                        "amend", "build/b.txt", "clean", "commit", "delete", "reset", "src/b.txt", "stash", "switch");
        assertThat(sh("git rev-list --count main.." + result.text("branch") + "; git fsck --no-dangling"))
                .isEqualTo("8\n");
    }

    @Test
    void goingBackToAnOlderCommitIsUndoneAndTheAgentGoesOn() {
        withHistory();
        FakeModelServer model = project.serve()
                .on(
                        "work",
                        bash("touch first"),
                        bash("git checkout -q old; echo x >> a.txt; git commit -qam Mine"),
                        bash("git reset -q --hard HEAD~1"),
                        bash("git add -A; git commit -q --amend -m Mine; touch last"));

        Result result = run("tasks: {id: work, prompt: Work.}").expect(0);

        assertThat(project.changed(result)).containsExactly("first", "last");
        assertThat(model.of("work").subList(2, 4))
                .allSatisfy(request -> assertThat(request.news()).contains("was undone"));
    }

    @Test
    void ignoreRulesOutOfScopeNeitherHideWorkNorLetLitterIn() {
        withHistory();
        FakeModelServer model = project.serve()
                .on(
                        "work",
                        bash(
                                "touch src/new.txt src/run.log src/other.md; echo new.txt > .gitignore; echo other.md > src/.gitignore"));

        Result result = run("tasks: {id: work, prompt: Work., scope: ['src/*.{txt,log,md}']}")
                .expect(0);

        assertThat(project.changed(result)).containsExactly("src/new.txt", "src/other.md");
        assertThat(model.of("work").get(1).news()).contains("Undone", ".gitignore, src/.gitignore");
    }

    @Test
    void aNestedRepositoryFailsItsCommandAndLeavesNothingForTheNext() {
        withHistory();

        Result result = run("""
                tasks:
                - {id: empty, run: 'git init -q one && touch one/a'}
                - {id: full, run: 'git clone -q . two'}
                - {id: next, run: 'test ! -e one && test ! -e two && git init -q three && touch three/a && rm -rf three/.git'}
                """, "--parallel", "1").expect(1);

        assertThat(result.task("empty").path("reason").asText()).contains("so one was removed");
        assertThat(result.task("full").path("reason").asText()).contains("so two was removed");
        assertThat(project.changed(result)).containsExactly("three/a");
    }

    @Test
    void whatTheUserIgnoresOutsideTheTreeIsIgnoredByCommandsToo() {
        withHistory();
        sh(
                "echo '*.mine' > ../ignore; git config core.excludesFile $PWD/../ignore; echo '*.local' >> .git/info/exclude");

        assertThat(project.changed(
                        run(command("touch a.mine a.local a.kept; git add -A")).expect(0)))
                .containsExactly("a.kept");
    }
}
