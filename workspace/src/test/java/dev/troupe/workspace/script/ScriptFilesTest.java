package dev.troupe.workspace.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptFilesTest {
    @ParameterizedTest
    @CsvSource(
            delimiterString = "=>",
            quoteCharacter = '^',
            value = {
                "sh check.sh => check.sh",
                "./gradlew test | tail => gradlew",
                "CI=1 timeout -k 5 60s env A=b/c scripts/test \"$@\" => scripts/test",
                "/bin/bash -euo pipefail 'ci/all.sh' other.sh => ci/all.sh",
                "source env.sh && . ./more.sh => env.sh more.sh",
                "bash -c 'cd a && ./t.sh'; ./u.sh => a/t.sh u.sh",
                "(cd a; sh ../b/t.sh); cd c && ./t.sh => b/t.sh c/t.sh",
                "cd \"$TROUPE_DIR\" && ./t.sh => mod/t.sh",
                "cd \"$SOMEWHERE\" && \"$PWD/t.sh\" => t.sh",
                "if ! test -n \"$(sh <list.sh 2>log)\"; then false; fi => list.sh",
                "for t in tests/*.sh b.sh; do sh $t; done => tests/*.sh b.sh",
                "for t in a b; do \"./ci/${t}.sh\"; done => ci/a.sh ci/b.sh",
                "for d in a b; do (cd $d && ./t.sh); done => a/t.sh b/t.sh",
                "for t in $(ls ci/*.sh | sort); do $t; done => ci/*.sh",
                "for t in `git ls-files 'ci/*.sh'`; do . $t; done => ci/**/*.sh",
                "t=a.sh; tt=b.sh; sh $tt => b.sh",
                "find ci -name '*.sh' | sort | while read -r t; do bash \"$t\"; done => ci/**/*.sh",
                "while read t; do sh $t; done < <(ls ci/*) => ci/*",
                "find ci -name 't*' -exec sh {} ';' => ci/**/t*",
                "ls ci/*.sh | xargs -n 1 sh -e => ci/*.sh",
                "for f in src/*.sh; do bash -n $f; cat $f; done; ls a/* | xargs grep x => ^^",
                "python3 runner.py; cat a/b.sh; echo sh x.sh; ../out.sh; /usr/bin/true => ^^"
            })
    void findsWhatACommandExecutes(String command, String scripts) {
        assertThat(String.join(" ", ScriptFiles.of(List.of(command), Map.of("TROUPE_DIR", "mod"))))
                .isEqualTo(scripts);
    }
}
