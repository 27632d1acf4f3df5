package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.app.Project.Result;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A check cannot pass on the strength of a file that does not land, and ordinary builds are left alone. */
class IgnoredWorkTest extends ProjectTest {
    private static final String PACKAGE = "mkdir -p node_modules/p && echo old > node_modules/p/index.js";
    private static final String GENERATE = "mkdir -p src/gen && echo true > src/gen/x.sh";

    private FakeModelServer model;

    @BeforeEach
    void repository() {
        model = project.init(
                        ".gitignore",
                        "gen/\nbuild/\nlib/\nnode_modules/\n*.log\n*.o\n*.dat\n.data/\n/tool\n",
                        "src/app.ts",
                        "old\n")
                .serve();
    }

    private Result run(Map<String, String> task) {
        ObjectNode plan = Json.object().put("setup", PACKAGE);
        task.forEach(plan.putArray("tasks").addObject().put("id", "work")::put);
        return project.runPlan(plan.toString());
    }

    private static String warnings(Result result) {
        return result.json().path("warnings").toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "src/gen/x.py",
                "src/build/app.ts",
                "node_modules/p/index.js",
                "src/gen/defaults.json",
                "src/gen/app.json",
                "src/gen/VERSION",
                "table.dat",
                ".data/rows.csv",
                "node_modules/p/new.json"
            })
    void aCheckThatNeedsAnIgnoredFileFailsByName(String path) {
        Result result = run(Map.of(
                        "run",
                        "mkdir -p $(dirname %s); echo new > %s".formatted(path, path),
                        "check",
                        "grep -q new " + path))
                .expect(1);

        assertThat(result.task("work").path("reason").asText()).contains("passes only with " + path);
    }

    @Test
    void anAgentHearsOfItAndCanAddTheFile() {
        model.on(
                "work",
                call("bash", "command", GENERATE),
                say("Done."),
                call("bash", "command", "git add -f src/gen/x.sh"),
                say("Done."));

        Result result =
                run(Map.of("prompt", "Work.", "check", "test -f src/gen/x.sh")).expect(0);

        assertThat(model.of("work").get(2).news()).contains("passes only with src/gen/x.sh");
        assertThat(project.changed(result)).containsExactly("src/gen/x.sh");
        assertThat(warnings(result)).isEqualTo("[]");
    }

    @Test
    void aFileThatAnEarlierTaskLeftPassesNoCheck() {
        Result result = project.runPlan(
                        "tasks: [{id: a, run: '%s'}, {id: b, needs: a, run: touch b, check: test -f src/gen/x.sh}]"
                                .formatted(GENERATE))
                .expect(1);

        assertThat(warnings(result)).contains("a: its change to src/gen/x.sh did not land");
        assertThat(result.task("b").path("reason").asText()).contains("src/gen/x.sh");
    }

    @ParameterizedTest
    @CsvSource({
        "mkdir build; touch build/bundle.js, test -f build/bundle.js",
        "mkdir lib; touch lib/app.js, test -f lib/app.js",
        "mkdir lib; cp src/app.ts lib, test -f lib/app.ts",
        "touch src/x.o, test -f src/x.o",
        "cp /bin/sh tool, test -x tool",
        "touch src/run.log, test -f src/run.log",
        "mkdir node_modules/.cache; touch node_modules/.cache/a.js, test -f node_modules/.cache/a.js",
        GENERATE + ", " + GENERATE
    })
    void buildOutputIsNoFault(String build, String check) {
        Result result = run(Map.of("run", "echo new > src/app.ts; " + build, "check", check))
                .expect(0);

        assertThat(warnings(result)).isEqualTo("[]");
    }

    @Test
    void whatSetupMadeIsNoFault() {
        Result result = project.runPlan("""
                        setup: echo 1 > table.dat
                        tasks: [{id: a, run: touch a}, {id: b, needs: a, run: touch b, check: test -f table.dat}]
                        """).expect(0);

        assertThat(warnings(result)).isEqualTo("[]");
    }

    @Test
    void aCheckThatWasClearedRunsOnceWithoutTheFilesAndStillFindsOneThatIsNeeded() {
        project.commit("m/1", "", "m/2", "", "m/3", "");
        model.on("work.3", call("bash", "command", "git add -f m/3.dat"), say("Done."));

        // The check of the second shard fails if it ever runs beside the file, and that of the third needs the file.
        Result result = project.runPlan("""
                        tasks:
                          id: work
                          each: {glob: 'm/?', per: 1}
                          run: echo new > $1; touch $1.dat
                          prompt: Mend it.
                          scope: ['m/*.dat']
                          check: case $1 in *2) test ! -f $1.dat;; *3) test -f $1.dat;; esac
                        """, "--parallel", "1").expect(0);

        assertThat(model.of("work.2")).isEmpty();
        assertThat(model.of("work.3").get(0).news()).contains("The check ran without m/3.dat");
        assertThat(project.changed(result)).containsExactly("m/1", "m/2", "m/3", "m/3.dat");
        assertThat(warnings(result)).contains("m/2.dat did not land");
    }

    @Test
    void aTaskThatOnlyEditsIgnoredFilesIsAWarning() {
        String edit = "echo new > node_modules/p/index.js";
        model.on("work", call("bash", "command", edit), say("No change is needed."));

        for (Map<String, String> task :
                List.of(Map.of("run", edit), Map.of("run", edit, "check", "true"), Map.of("prompt", "Work."))) {
            assertThat(warnings(run(task).expect(0))).contains("its change to node_modules/p/index.js did not land");
        }
    }
}
