package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.app.Project.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes that {@code git add -A} would miss, and files that it would wrongly take. */
class WhatLandsTest extends CheckoutFixture {
    private String files(Result result) {
        return sh("git ls-tree -r --name-only " + result.text("branch") + " | grep -v '^\\.git' | xargs");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mv src/builder src/build",
                "mv src/builder src/build; perl -pi -e 's/line 1\\./one/' src/build/*",
                "cp -r src/builder src/build; rm -r src/builder"
            })
    void filesRenamedIntoAnIgnoredFolderLandAndApplyNamesThem(String move) {
        project.init(".gitignore", "build/\n", "src/builder/a.py", LINES, "src/builder/b.py", "b\n");

        Result result = run(command(move + "; touch src/build/a.pyc")).expect(0);

        assertThat(files(result)).isEqualTo("src/build/a.py src/build/b.py\n");
        assertThat(apply().json().path("ignored").toString()).isEqualTo("[\"src/build/a.py\",\"src/build/b.py\"]");
    }

    @Test
    void aMovedFileLandsBesideTheStubInItsOldPlaceButABackupDoesNot() {
        project.init(".gitignore", "build/\n*.bak\n", "old/a", "a\n", "old/b", "b\n", "c", "c\n");

        Result result = run(command("mv old build; mkdir old; echo stub > old/a; perl -pi.bak -e s/c/d/ c"))
                .expect(0);

        assertThat(files(result)).isEqualTo("build/a build/b c old/a\n");
    }

    @Test
    void aFileLandsOnceAnAgentHasEditedTheRuleThatHidIt() {
        project.init(".gitignore", "*.sql\n");
        project.serve()
                .on(
                        "work",
                        call("write", "path", "a.sql", "content", "a\n"),
                        call("edit", "path", ".gitignore", "old", "sql", "new", "dump"));

        assertThat(files(run("tasks: {id: work, prompt: Work.}").expect(0))).isEqualTo("a.sql\n");
    }

    @Test
    void aBuildsCopyOfARemovedFileDoesNotLand() {
        project.init(".gitignore", "build/\n", "src/a.py", "a\n", "src/b.py", "b\n", "src/c.py", "c\n");

        Result result = run(command(
                        "mkdir build; cp -p src/* build; rm src/a.py; echo x > build/new; mv src/c.py build/d.py"))
                .expect(0);

        assertThat(files(result)).isEqualTo("build/d.py src/b.py\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo local.cfg > .gitignore", "true"})
    void anUntrackedFileLeavesTheBranchAndStaysOnDisk(String ignore) {
        project.init("local.cfg", "1\n", "gone", "g\n", "kept", "k\n");
        project.serve().on("work", bash("git rm -q --cached local.cfg; " + ignore), bash("git rm -q gone"));

        Result result = run("tasks: [{id: work, prompt: Work.}, {id: next, needs: work, run: 'test ! -e local.cfg'}]")
                .expect(0);
        project.put("local.cfg", "mine\n");

        assertThat(files(result)).isEqualTo("kept\n");
        assertThat(apply().err()).contains("git rm --cached: local.cfg");
        assertThat(sh("cat local.cfg; test ! -e gone")).isEqualTo("mine\n");
    }

    @Test
    void aNewFileInThePlaceOfAMovedOneIsNotUntracked() {
        project.init("a", "a\n");

        assertThat(files(run(command("git mv a b; echo shim > a")).expect(0))).isEqualTo("a b\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aModeLandsHoweverItWasSet(boolean fileMode) {
        project.init("a", "a\n", "b", "b\n");
        sh("git config core.fileMode " + fileMode);

        Result result = run(command("chmod +x a; git update-index --chmod=+x b; touch c; git add c; chmod +x c"))
                .expect(0);

        assertThat(sh("git ls-tree " + result.text("branch") + " | cut -c1-6")).isEqualTo("100755\n".repeat(3));
        assertThat(apply().json().path("modes")).hasSize(fileMode ? 0 : 3);
        sh("test -x a; test -x b; test -x c");
    }

    @Test
    void renormalisedLineEndsLand() {
        project.init("a.txt", "a\r\n");

        Result result = run(command("echo '* text=auto' > .gitattributes; git add --renormalize ."))
                .expect(0);

        assertThat(project.landed(result, "a.txt")).isEqualTo("a\n");
    }

    @Test
    void contentThatIsOnlyInTheIndexFailsItsTaskByName() {
        project.init("a.txt", "a\n");

        Result result = run(command("git update-index --cacheinfo 100644,$(echo b | git hash-object -w --stdin),a.txt"))
                .expect(1);

        assertThat(result.task("work").path("reason").asText()).contains("a.txt changed only in git's index");
    }

    @Test
    void anEditToAFileOfSetupLandsAndAFailedOneReachesNoLaterTask() {
        project.init();
        project.serve().on("tool", call("edit", "path", "c.cfg", "old", "made", "new", "edited"));

        Result result = run("""
                setup: {run: 'for f in a b c d; do test -e $f.cfg || echo made > $f.cfg; done', when: [README.md]}
                tasks:
                - {id: fails, run: echo bad >> a.cfg, check: 'false'}
                - {id: checks, run: touch x, check: echo bad >> d.cfg}
                - {id: edits, run: 'cat a.cfg d.cfg >> b.cfg; echo made > d.cfg'}
                - {id: tool, needs: edits, prompt: Work.}
                """, "--parallel", "1").expect(1);

        assertThat(project.changed(result)).containsExactly("b.cfg", "c.cfg", "d.cfg", "x");
        assertThat(project.landed(result, "b.cfg")).isEqualTo("made\n".repeat(3));
    }

    @Test
    void aCommandThatUncoversLeftoversLandsOnlyItsOwnFiles() {
        project.init(".gitignore", "*.log\n", "src/a", "a\n");

        Result result = run("""
                tasks:
                - {id: a, run: 'echo noise | tee a.log b.log c.log; touch a'}
                - {id: b, needs: a, run: 'echo out > .gitignore; echo mine >> b.log; test -e c.log || echo mine > c.log'}
                - {id: c, needs: b, run: mv src lib}
                """, "--parallel", "1").expect(0);

        assertThat(files(result)).isEqualTo("a b.log c.log lib/a\n");
        assertThat(project.landed(result, "b.log") + project.landed(result, "c.log"))
                .isEqualTo("mine\nmine\n");
    }

    @Test
    void anAgentIsToldOfLeftoversThatItWouldHaveAdded() {
        project.init(".gitignore", "out/\n");
        FakeModelServer model = project.serve().on("b", bash("touch out/mine; git add -f out"));

        Result result = run(
                        "tasks: [{id: a, run: 'mkdir out; touch out/old a'}, {id: b, needs: a, prompt: Work.}]",
                        "--parallel",
                        "1")
                .expect(0);

        assertThat(files(result)).isEqualTo("a out/mine\n");
        assertThat(model.of("b").get(1).news()).contains("An earlier task left out/old");
    }

    @Test
    void aMergeDriverDropsNothingInARunOrInApply() {
        project.init(".gitattributes", "a.lock merge=ours\n", "a.lock", LINES);
        sh("git config merge.ours.driver true");

        run("""
                tasks:
                - {id: a, run: "perl -pi -e 's/line 1\\\\./A/' a.lock; %s"}
                - {id: b, run: "perl -pi -e 's/line 9\\\\./B/' a.lock"}
                """.formatted(awaitingLandings(1)), "--parallel", "2").expect(0);
        sh("echo MINE > a.lock");
        assertThat(refusedApply()).contains("conflicts", "a.lock");
        project.put("a.lock", LINES + "MINE\n");
        apply();

        assertThat(read("a.lock")).isEqualTo(LINES.replace("line 1.", "A").replace("line 9.", "B") + "MINE\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "echo more >> count"})
    void aCommandWhoseChangeASiblingMadeRunsAgain(String more) {
        project.init("count", "0\n" + LINES);
        String raise = "perl -pi -e 's/^(\\d+)/$1+1/e' count";

        Result result = run(
                        "tasks:\n- id: a\n  run: %s; %s; %s\n- id: b\n  run: %s\n"
                                .formatted(raise, more, awaitingLandings(1), raise),
                        "--parallel",
                        "2")
                .expect(0);

        assertThat(project.landed(result, "count")).startsWith("2\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "printf '\\0early' > a.bin|printf '\\0late' > a.bin|a.bin",
                "echo early >> a.lock|echo late >> a.lock|a.lock",
                "rm a.txt|echo late >> a.txt|a.txt",
                "echo early >> a.txt|rm a.txt|a.txt",
                "ln -s early link|ln -s late link|link"
            })
    void anAgentThatLeavesItsSideOfAnUnmarkedConflictOutIsAskedAgainAndFails(String sides) {
        String[] parts = sides.split("\\|");
        project.init(".gitattributes", "*.lock -merge\n", "a.bin", "\0", "a.lock", "a\n", "a.txt", "a\n");
        FakeModelServer model = project.serve()
                .on("late", bash(parts[1] + "; " + awaitingLandings(1)), say("Done."), say("Fine."), say("Fine."));

        Result result = run("tasks:\n- {id: late, prompt: Work.}\n- id: early\n  run: " + parts[0], "--parallel", "2")
                .expect(1);

        assertThat(model.of("late")).hasSize(4);
        assertThat(model.of("late").get(2).news()).contains("the side that landed first");
        assertThat(model.of("late").get(3).news()).contains("Your own change is missing", parts[2]);
        assertThat(result.task("late").path("reason").asText()).contains("left its own change out of " + parts[2]);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mv lib/view.js lib/build/page.js; perl -pi -e s/3/x/ lib/build/page.js|lib/build/page.js",
                "mv lib/view.js lib/view.local.js; perl -pi -e s/3/x/ lib/view.local.js|lib/view.local.js",
                "cp lib/view.js lib/build/page.js; rm lib/view.js|lib/build/page.js",
                "mv lib/view.js lib/build/page.js; echo stub > lib/view.js|lib/build/page.js lib/view.js",
                "cp lib/view.js lib/build/page.js; echo stub > lib/view.js|lib/build/page.js lib/view.js",
                "mv lib/view.js lib/build; echo x > lib/build/new.js|lib/build/new.js lib/build/view.js",
                "cp lib/view.js lib/build/page.js; echo more >> lib/view.js|lib/view.js",
                "rm lib/view.js; echo other words > lib/build/page.js|"
            })
    void aMoveToAnIgnoredPathIsKnownByItsContent(String example) {
        project.init(".gitignore", "build/\n*.local.js\n", "lib/view.js", LINES);
        String[] parts = example.split("\\|", -1);

        assertThat(files(run(command("mkdir lib/build; " + parts[0])).expect(0)))
                .isEqualTo(parts[1] + "\n");
    }

    @Test
    void anAgentsMoveMayTakeSeveralCallsAndItsOtherIgnoredWritesAreAWarning() {
        project.init(".gitignore", "build/\nout/\n", "lib/view.js", LINES);
        project.serve()
                .on(
                        "work",
                        bash("mkdir build; cp lib/view.js build/page.js"),
                        bash("rm lib/view.js"),
                        bash("echo one > build/one.js"),
                        call("write", "path", "build/two.js", "content", "two"),
                        call("write", "path", "out/lost.js", "content", "x"),
                        call("write", "path", "out/added.js", "content", "y"),
                        bash("git add -f out/added.js"));

        Result result = run("tasks: {id: work, prompt: Work.}").expect(0);

        assertThat(files(result)).isEqualTo("build/one.js build/page.js build/two.js out/added.js\n");
        assertThat(result.json().path("warnings").toString()).contains("work: its change to out/lost.js did not land");
    }

    @Test
    void aFileWhoseConflictIsMendedButNotStagedStaysTracked() {
        project.init("a", "a\n");

        Result result = run(command(
                        "echo one > a; git diff > /tmp/$$.patch; echo two > a; git add a;"
                                + " git apply --3way /tmp/$$.patch || true; rm /tmp/$$.patch; git status -s | grep ^UU; echo both > a"))
                .expect(0);

        assertThat(project.landed(result, "a")).isEqualTo("both\n");
    }

    @Test
    void anEditToAFileThatIsAlsoUntrackedIsAWarning() {
        project.init("a", "a\n", "b", "b\n");

        Result result = run(command("git rm -q --cached a b; printf 'a\\nb\\n' > .gitignore; echo edit >> a"))
                .expect(0);

        assertThat(result.json().path("warnings").toString()).contains("its change to a did not land");
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo lock > a.lock", "git add a.lock"})
    void aFileOfSetupLandsIfACommandWritesItAgainOrAddsIt(String script) {
        project.init();

        Result result =
                run("setup: echo lock | tee a.lock b.lock\n" + command(script)).expect(0);

        assertThat(project.changed(result)).containsExactly("a.lock");
    }

    @Test
    void aCopiedFileDoesNotLandUnderANewName() {
        project.init(".gitignore", ".env\n").put(".env", "A=1\n");

        Result result = run("copy: .env\n" + command("mv .env config.env")).expect(1);

        assertThat(result.task("work").path("reason").asText()).contains("config.env is a file that 'copy' brought");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rm -f a.txt|echo late >> a.txt|a.txt",
                "echo early >> a.txt|rm -f a.txt|a.txt",
                "printf '\\0early' > a.bin|printf '\\0late' > a.bin|a.bin",
                "echo early > a.txt|echo late > a.txt|a.txt",
                "echo early >> a.txt|echo late >> a.txt|"
            })
    void aSecondRunThatDropsASiblingsChangeIsAWarning(String sides) {
        String[] parts = sides.split("\\|", -1);
        project.init("a.bin", "\0", "a.txt", "a\n");

        Result result = run(
                        "tasks:\n- id: late\n  run: %s; %s\n- id: early\n  run: %s"
                                .formatted(parts[1], awaitingLandings(1), parts[0]),
                        "--parallel",
                        "2")
                .expect(0);

        assertThat(result.json().path("warnings"))
                .hasSize(parts[2].isEmpty() ? 0 : 1)
                .allMatch(warning -> warning.asText().startsWith("early and late both changed " + parts[2]));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"cd lib && head -3 a.txt|true", "grep 7 lib/*|true", "true|false", "cd lib; cat *.txt|false"})
    void writeDoesNotShortenAFileThatItsAgentHasSeenInPart(String example) {
        String[] parts = example.split("\\|");
        project.init("lib/a.txt", LINES);
        project.serve()
                .on("work", bash(parts[0]), bash("touch b"), call("write", "path", "lib/a.txt", "content", "x\n"));

        assertThat(project.landed(run("tasks: {id: work, prompt: Work.}").expect(0), "lib/a.txt"))
                .isEqualTo(Boolean.parseBoolean(parts[1]) ? LINES : "x\n");
    }

    @Test
    void aFileThatWasReadInPartIsKnownUnderItsNewName() {
        project.init("a.txt", LINES);
        project.serve()
                .on(
                        "work",
                        call("read", "path", "a.txt", "limit", 3),
                        bash("mv a.txt b.txt"),
                        call("write", "path", "b.txt", "content", "x\n".repeat(100)));

        assertThat(project.landed(run("tasks: {id: work, prompt: Work.}").expect(0), "b.txt"))
                .isEqualTo(LINES);
    }
}
