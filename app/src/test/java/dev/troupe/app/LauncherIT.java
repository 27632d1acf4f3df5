package dev.troupe.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The two ways in which users start Troupe: the archive, and the script in a checkout. */
class LauncherIT extends ProjectTest {
    private String shell(String script) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .directory(project.scratch.toFile())
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(project.environment);
        builder.environment().put("SOURCES", Project.SOURCES.toString());
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    @Test
    void theArchiveRunsFromAnywhereThroughALinkInAnyLocaleAndEndsInExec() throws Exception {
        project.init("名前.txt", "old\n");
        project.put("../plan.yaml", "tasks: {id: a, each: '*.txt', run: 'echo \"$1 $LC_ALL\" > \"$1\"'}");

        String output = shell("""
                mkdir 'some place' bin && tar -xzf "$SOURCES"/app/target/troupe-*.tar.gz -C 'some place'
                ln -s "$(echo "$PWD/some place"/troupe-*/bin/troupe)" bin/troupe
                export PATH=$PWD/bin:$PATH LC_ALL=C
                troupe run --plan plan.yaml -C repo >/dev/null 2>&1
                troupe diff -C repo
                source <(troupe completion) && COMP_WORDS=(troupe run --par) COMP_CWORD=2 COMP_LINE='troupe run --par' && { _complete_troupe || true; } 2>/dev/null; echo "completes to ${COMPREPLY[*]}"
                sleep 60 | troupe mcp & pid=$!
                for try in $(seq 300); do ps -o comm= -p $pid | grep -q java && break; sleep 0.1; done
                echo "the launcher became $(basename "$(ps -o comm= -p $pid)")"; kill $pid $(jobs -p)
                """);

        assertThat(output).contains("+./名前.txt C\n", "completes to --parallel", "the launcher became java");
    }

    @Test
    @Timeout(600)
    void theScriptOfACheckoutBuildsOnceAndAgainOnlyAfterAChange() throws Exception {
        String output = shell("""
                mkdir checkout && (cd "$SOURCES" && tar -cf - .mvn troupe pom.xml */pom.xml */src/main examples/demo) | tar -xf - -C checkout
                ln -s checkout/troupe link
                ./link --version; echo second; ./link --version
                touch checkout/config/src/main/java/dev/troupe/config/Text.java
                mkdir broken && printf '#!/bin/sh\\necho no compiler; exit 1\\n' > broken/mvn && chmod +x broken/mvn
                echo third; PATH=$PWD/broken:$PATH ./link --version || echo "exit $?"
                """);

        assertThat(output)
                .matches(
                        "(?s)troupe: building[^\n]*\ntroupe \\d\\S+\nsecond\ntroupe \\d\\S+\nthird\ntroupe: building.*no compiler.*the build failed.*exit 2\n");
    }
}
