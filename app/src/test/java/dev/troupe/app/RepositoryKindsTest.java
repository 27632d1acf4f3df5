package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.app.Project.Result;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepositoryKindsTest extends CheckoutFixture {
    private static final String EDIT = command("""
            test -z "$(git status --porcelain 2>&1)"
            git log --oneline | grep -q Change
            git show HEAD:far/b.txt >> near/a.txt
            echo more >> far/b.txt
            git commit -qam Mine
            """);

    private void twoCommits() {
        project.init("near/a.txt", "old\n", "far/b.txt", "old\n", "far/c.txt", "c\n")
                .commit("near/a.txt", "a\n", "far/b.txt", "b\n");
        sh("git config uploadpack.allowFilter true");
    }

    private void editsAndApplies(String... flags) {
        Result result = run(EDIT, flags).expect(0);
        assertThat(project.changed(result)).containsExactly("far/b.txt", "near/a.txt");
        apply();
        assertThat(read("near/a.txt") + read("far/b.txt")).isEqualTo("a\nb\nb\nmore\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git clone -q --depth 1 file://$PWD ../shallow; git -C ../shallow worktree add -q --detach ../clone",
                "git clone -q . ../clone; cd ../clone; git sparse-checkout set near",
                "git clone -q . ../clone; cd ../clone; git sparse-checkout set --sparse-index near",
                "git clone -q --filter=blob:none --sparse file://$PWD ../clone; cd ../clone; git sparse-checkout set near",
                "git clone -q --filter=blob:none file://$PWD ../clone; git -C ../clone remote set-url origin file://$PWD/gone",
                "git clone -q -c core.splitIndex=true -c core.untrackedCache=true -c index.version=4 . ../clone",
            })
    void aRunLandsAndAppliesInThisKindOfClone(String cloning) {
        twoCommits();
        sh(cloning);
        enter("clone");

        editsAndApplies("-C", "near");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git clone -q --bare . ../bare.git; git -C ../bare.git worktree add -q ../clone main",
                "git clone -q --shared . ../middle; git clone -q --shared ../middle ../clone",
            })
    void gitInTheSandboxReadsObjectsThatLieOutsideTheCheckout(String cloning) {
        sandbox("on");
        twoCommits();
        sh(cloning);
        enter("clone");

        editsAndApplies();
    }

    @Test
    void aSha256RepositoryWorks() {
        sh("git init -q -b main --object-format=sha256");
        twoCommits();

        editsAndApplies();
    }

    @Test
    void aPartialCloneThatCannotGetItsFilesIsRefusedAtTheStart() {
        twoCommits();
        sh(
                "git clone -q --filter=blob:none --sparse file://$PWD ../clone; git -C ../clone remote set-url origin file://$PWD/gone");
        enter("clone");

        assertThat(run(EDIT).expect(2).err()).contains("partial clone", "Reach the remote");
        assertThat(project.troupe("runs", "--json").json()).isEmpty();
    }

    @Test
    void noHookRunsAndNeitherAnIdentityNorASigningKeyIsNeeded() {
        twoCommits();
        project.environment.put(
                "GIT_CONFIG_GLOBAL", project.scratch.resolve("gitconfig").toString());
        sh("""
                git config --remove-section user
                for hook in pre-commit post-commit post-checkout post-merge post-index-change reference-transaction; do
                  printf '#!/bin/sh\\ntouch %s/../hook-ran; exit 1\\n' "$PWD" > .git/hooks/$hook
                  chmod +x .git/hooks/$hook
                done
                git config --global core.hooksPath "$PWD/.git/hooks"
                git config --global commit.gpgsign true
                git config --global gpg.program false
                git config --global user.useConfigOnly true
                """);

        editsAndApplies();

        assertThat(project.scratch.resolve("hook-ran")).doesNotExist();
        assertThat(sh("git log -1 --format=%an --branches=troupe")).isEqualTo("Troupe\n");
    }

    @Test
    void aBranchCalledTroupeIsRefusedWithItsCure() {
        project.init().git("branch", "troupe");

        assertThat(run(EDIT).expect(2).err()).contains("git branch -m troupe");
    }

    private void withSubmodules() {
        project.init();
        sh("""
                for name in inner lib unused; do
                  git init -q -b main ../$name
                  (cd ../$name; printf '%s\\r\\n' $name > $name.txt; git add .; echo '* text' > .gitattributes; git add .gitattributes; git commit -qm Start)
                done
                (cd ../lib; git submodule -q add ../inner inner; git commit -qm Inner)
                git submodule -q add ../lib lib
                git submodule -q add ../unused unused
                git submodule -q update --init --recursive
                git commit -qm Submodules
                git submodule -q deinit -f unused
                rm -rf ../inner ../lib ../unused
                echo uncommitted >> lib/lib.txt
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "on"})
    void submodulesAreFilledFromTheLocalCopyAndCannotBeChanged(String mode) {
        sandbox(mode);
        withSubmodules();
        FakeModelServer model = project.serve()
                .on(
                        "agent",
                        call("write", "path", "lib/lib.txt", "content", "x"),
                        bash("echo x >> lib/inner/inner.txt; touch unused/new.txt kept.txt"),
                        bash("cat lib/inner/inner.txt > inner.txt; ls unused > unused.txt; rm -rf lib"));

        Result result = run("""
                verify: test -f lib/inner/inner.txt
                tasks:
                - {id: reads, run: 'git -C lib/inner log --oneline && cat lib/lib.txt > lib.txt'}
                - {id: edits, run: 'echo x >> lib/lib.txt'}
                - {id: agent, prompt: Work.}
                """, "--parallel", "1").expect(1);

        assertThat(result.err()).contains("not initialised", "unused");
        assertThat(result.statuses()).isEqualTo(Map.of("reads", "done", "edits", "failed", "agent", "done"));
        assertThat(project.changed(result)).containsExactly("inner.txt", "kept.txt", "lib.txt", "unused.txt");
        assertThat(project.landed(result, "lib.txt")
                        + project.landed(result, "inner.txt")
                        + project.landed(result, "unused.txt"))
                .isEqualTo("lib\r\ninner\r\n");
        assertThat(model.of("agent").get(1).news()).contains("in the submodule lib");
        assertThat(model.of("agent").get(2).news()).contains("Undone", "lib/inner/inner.txt", "unused/new.txt");
        apply();
        assertThat(read("lib/lib.txt")).endsWith("uncommitted\n");
    }

    @Test
    void aSubmoduleThatLacksItsCommitIsRefusedAtTheStart() {
        withSubmodules();
        sh("git update-index --cacheinfo 160000,$(git rev-parse HEAD),lib; git commit -qm Moved");

        assertThat(run(EDIT).expect(2).err()).contains("submodule lib", "git submodule update");
    }

    private void withLfs() {
        assumeTrue(attempt("git lfs version").code() == 0, "git-lfs is not installed");
        project.init();
        sh("git lfs install --local --skip-repo; mkdir data; cd data; git lfs track '*.bin'");
        project.commit("data/big.bin", "big\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "on"})
    void commandsSeeTheContentOfLfsFilesAndPointersLand(String mode) {
        sandbox(mode);
        withLfs();

        Result result = run(command("rm data/big.bin; git checkout -q data/big.bin; echo more >> data/big.bin"))
                .expect(0);

        assertThat(project.landed(result, "data/big.bin")).contains("oid sha256:", "size 9");
        apply();
        assertThat(read("data/big.bin")).isEqualTo("big\nmore\n");
    }

    @Test
    void missingLfsContentIsRefusedAtTheStart() {
        withLfs();
        sh("git status -s; rm -rf .git/lfs/objects data/big.bin");

        assertThat(run(EDIT).expect(2).err()).contains("git lfs fetch");
    }

    @Test
    void lineEndsAreConvertedAsInTheCheckoutAndForbiddenOnesAreLeftAlone() {
        project.init("plain.txt", "a\n", "wrong.sh", "a\r\nb\r\n", "edited.sh", "a\r\nb\r\n", "mixed.bat", "a\r\nb\n");
        sh("""
                printf '*.sh text eol=lf\\n*.bat text eol=crlf\\n' > .gitattributes
                git add .gitattributes; git commit -qm Attributes
                git config core.autocrlf true
                rm plain.txt mixed.bat; git checkout -q plain.txt mixed.bat
                """);

        Result result = run("""
                tasks:
                - id: work
                  scope: [plain.txt, edited.sh]
                  run: grep -q $'\\r' plain.txt && printf 'c\\r\\n' | tee -a plain.txt >> edited.sh && touch *
                """).expect(0);

        assertThat(project.changed(result)).containsExactly("edited.sh", "plain.txt");
        assertThat(project.landed(result, "plain.txt")).isEqualTo("a\nc\n");
        apply();
        assertThat(List.of(read("plain.txt"), read("edited.sh"), read("wrong.sh")))
                .containsExactly("a\r\nc\r\n", "a\nb\nc\n", "a\r\nb\r\n");
    }

    @Test
    void anyNameReachesACommandAndComesBack() {
        List<String> names = List.of(
                "two words",
                "it's \"so\"",
                "new\nline",
                "-n",
                "[id]",
                "*",
                ":(top)x",
                "back\\slash",
                "日本語",
                "$(touch oops)");
        names.forEach(name -> project.put(name + ".txt", "old\n"));
        project.init();

        Result result = run("tasks: {id: all, each: {glob: '*.txt', per: 4}, run: 'for f; do echo new > \"$f\"; done'}")
                .expect(0);

        assertThat(project.changed(result))
                .hasSameElementsAs(names.stream().map(name -> name + ".txt").toList());
        apply();
        assertThat(sh("cat ./*.txt")).isEqualTo("new\n".repeat(names.size()));
    }

    @Test
    void aNameThatIsNotUtf8CanBeChangedButNotSharded() {
        assumeTrue(
                attempt("echo a > $'caf\\xe9.txt'; echo b > $'\\xff.txt'").code() == 0, "the file system wants UTF-8");
        project.init();

        Result result = run("""
                tasks:
                - {id: shards, each: {glob: '*.txt'}, run: 'true'}
                - {id: stray, scope: README.md, run: rm caf*.txt}
                - id: whole
                  run: echo more >> $'caf\\xe9.txt'; rm $'\\xff.txt'
                """).expect(1);

        assertThat(result.task("shards").path("reason").asText()).contains("not UTF-8");
        assertThat(result.statuses()).containsEntry("stray", "failed");
        apply();
        assertThat(sh("cat *.txt; rm *.txt")).isEqualTo("a\nmore\n");
    }

    @Test
    void filesFoldersLinksAndModesTurnIntoEachOther() {
        project.init("file", "1\n", "folder/inner", "2\n", "tool", "3\n", "plain", "4\n", "real/inner", "5\n");
        sh("ln -s real link; git add link; git commit -qm Link");

        Result result = run(command("""
                rm -r file folder link plain
                mkdir file link; echo one > file/inner; echo two > folder; echo three > link/inner
                ln -s tool plain; chmod +x tool
                """)).expect(0);

        apply();
        assertThat(sh("cat file/inner folder link/inner real/inner; readlink plain; test -x tool"))
                .isEqualTo("one\ntwo\nthree\n5\ntool\n");
        assertThat(sh("git add -A; git diff --cached " + result.text("branch"))).isEmpty();
    }
}
