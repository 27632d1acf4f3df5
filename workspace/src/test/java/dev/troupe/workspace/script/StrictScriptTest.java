package dev.troupe.workspace.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StrictScriptTest {
    private record Outcome(int exit, String output) {}

    @TempDir
    Path folder;

    private Outcome bash(String script) throws Exception {
        Files.writeString(folder.resolve("a.txt"), "old\n");
        ProcessBuilder builder = new ProcessBuilder("bash", "--norc", "-c", script, "bash", "one", "two words")
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment().put("TROUPE_REPORTS", folder.toString());
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Outcome(process.waitFor(), output);
    }

    private Outcome strictly(String command) throws Exception {
        Outcome outcome = bash(StrictScript.of(command, true));
        return new Outcome(outcome.exit(), StrictScript.namingFailedLine(command, outcome.output()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "false\necho after",
                "false; echo after",
                "grep never a.txt | tail -5",
                "(false; true) | cat",
                "! grep old a.txt\necho after",
                "! grep old a.txt; echo after",
                "  ! grep old a.txt # none may be left\necho after",
                "! grep \\\n  old a.txt\necho after",
                "! gti grep old",
                "! gti grep old | grep .",
                "! ./a.txt",
                "! (gti)",
                "! grep -E '(' a.txt",
                "! grep old a.txt missing.txt",
                "! grep -E '(' a.txt | grep -v test",
                "! echo a.txt /dev/null | xargs -n 1 grep old",
                "! echo /dev/null a.txt | LC_ALL=C xargs -n1 sh -c 'grep old $0'",
                "! echo a.txt missing.txt | xargs -n 1 grep -s old",
                "! (echo a.txt /dev/null | xargs -n 1 grep old)",
                "! echo missing.txt | xargs grep old",
                "! echo a.txt | xargs grep -E '(' | grep -v test",
                "! echo a.txt | xargs ./missing/rg -s old",
                "mkdir b; touch b/b.txt\n! find . -name '*.txt' -execdir grep old {} +",
                "! find missing -type f -exec grep old {} +",
                "test -z \"$(gofmtt -l .)\"",
                "! (echo undefined name; exit 1) | grep undefined",
                "! yes | grep -q y",
                "true && ! true\necho after",
                "test -f nope && echo built\necho after",
                "test -f nope &&\n  echo built\necho after",
                "{ false && true; } >/dev/null\necho after",
                "for f in a.txt /dev/null; do\n  ! grep old $f\ndone",
                "f() {\n false\n echo after\n}\nf",
                "x=$(false | cat)\necho after",
                "cat <<END && false && true\ntext\nEND\necho after",
                "sh -c 'kill -PIPE $$'",
                "echo after\nif true; then",
                "echo after 'unclosed"
            })
    void fails(String command) throws Exception {
        Outcome outcome = strictly(command);

        assertThat(outcome.exit()).as(outcome.output()).isNotZero();
        assertThat(outcome.output().lines()).doesNotContain("after");
    }

    /** Each gives what plain bash gives, which has no pipefail. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "# only a comment",
                "yes | head -1",
                "yes | cat | head -1 && echo on",
                "set -eu\nyes | head -1\n! false\necho on",
                "x=$(yes | head -1)\ny=`yes | head -1`\necho $x $y",
                "if yes | grep -q y; then echo found; else echo missed; fi",
                "f() { yes | head -1; }\nf\necho on",
                "while echo y 2>/dev/null; do :; done | head -1",
                "false || true\necho on",
                "! true || true\n! gti 2>/dev/null || true\nfalse && true || true\necho on",
                "mkdir -p sub; cd sub\nv=1\necho ${PWD##*/} $v",
                "! grep never a.txt\n! grep never a.txt | grep x\n! false",
                "! ! true",
                "! echo a.txt a.txt | xargs -n 1 grep -c never\n! echo a.txt | xargs -I {} grep never {} | grep .",
                "! echo missing.txt | xargs grep -s old\n! find . -name a.txt -exec grep never {} +",
                "! grep -qs old missing.txt\n! grep old missing.txt 2>/dev/null\n! grep -q old *.none 2>errors",
                "test -z \"$(grep never a.txt)\" && [ -z \"$(true | cat)\" ]\necho on",
                "if ! test -f a.txt\nthen exit 1\nfi",
                "if ! gti 2>/dev/null; then echo install; fi",
                "until ! false; do echo never; done",
                "cat <<END | grep '^! false'\n! false\nEND",
                "cat <<-'END' |\n\t! it's && (\n\tEND\ntr a-z A-Z",
                "echo $(cat <<END\n) | x\nEND\n)",
                "echo 'a\n! true\nb && c' \"d | e\" $'f\\'g' a#b \\| $# ${#1} $((1 | 2)) ${x:-a|b}",
                "for f in a b; do\n  test $f = a && echo $f\ndone\necho on",
                "for ((i = 0; i < 2; i++)); do echo $i; done | sort -r",
                "for f do echo \"$f\"; done; printf '%s|' \"$@\"",
                "case $1 in\n (x | one) echo one | cat ;;\n *) false\nesac",
                "[[ a < b && (x =~ ^(x|y)$) ]] && echo yes | cat",
                "a=(1 # one\n '2 3' $(echo 4 | cat))\necho ${#a[@]}",
                "function f { echo f; }\ng () ( echo g )\nf | cat; g",
                "diff <(echo a | cat) <(echo a) 2>&1 && echo same &>/dev/null",
                "((1 < 2)) && ((echo a); echo b) | cat",
                "false && true &\nwait\necho on",
                "set +e\nfalse\necho $? | cat\nfalse | true\necho ${PIPESTATUS[@]}",
                "trap 'echo bye' EXIT\necho a | cat",
                "if true; then { echo a; } fi",
                "exit 0\nfalse"
            })
    void passesWithTheOutputOfPlainBash(String command) throws Exception {
        assertThat(strictly(command)).isEqualTo(new Outcome(0, bash(command).output()));
    }

    @Test
    void theFailureNamesItsLineAndKeepsItsExitCode() throws Exception {
        assertThat(strictly("echo first\n\nsh -c 'exit 7' | cat\necho last"))
                .isEqualTo(new Outcome(7, "first\n[Line 3 failed: sh -c 'exit 7' | cat]\n"));
        assertThat(strictly("true\n! true\ntrue").output()).isEqualTo("[Line 2 failed: ! true]\n");
        assertThat(strictly("true\nfalse && true").output())
                .startsWith("[Line 2 failed: false && true (a line with &&");
        assertThat(strictly("true\ngti").output()).contains("line 2: gti: command not found");
        assertThat(strictly("false").output()).isEmpty();
    }

    @Test
    void aNegatedSearchOfNoFilesFindsNothing() throws Exception {
        assertThat(strictly("! true | xargs -r grep old").exit()).isZero();
    }

    @Test
    void aScriptThatNestsWithoutEndIsRefusedByName() throws Exception {
        assertThat(strictly("$(".repeat(50_000)).output()).contains("nests more than 100 levels");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "false",
                "true\nfalse | cat\n# the end",
                "cd . && false",
                "false || exit 1",
                "(cd .; false)",
                "if true; then false; else true; fi"
            })
    void theLastStepIsMarked(String command) throws Exception {
        assertThat(strictly(command).exit()).isOne();
        assertThat(folder.resolve(StrictScript.LAST_STEP)).exists();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "false\ntrue",
                "false && true",
                "false && true || exit 1",
                "(false; true) | cat",
                "for m in a b; do false; done",
                "set +e; false; exit $?"
            })
    void aFailureBeforeTheLastStepLeavesNoMark(String command) throws Exception {
        assertThat(strictly(command).exit()).isOne();
        assertThat(folder.resolve(StrictScript.LAST_STEP)).doesNotExist();
    }
}
