package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.rawCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.FakeRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the planner and the reviewer of a goal are told, and what they do not have to pay for. */
class PlannersContextTest {
    private static final FakeReply TASK =
            rawCall("submit_plan", "{\"tasks\": [{\"id\": \"t\", \"run\": \"touch b\"}]}");
    private static final FakeReply KEEP = rawCall("submit_plan", "{\"tasks\": [], \"keep_changes\": true}");
    private static final String ADVICE = "`learn: true`";
    private static final String KEY = "tasks[].each.from: A command";

    private Project project;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        project = new Project(folder).init("README.md", "A shop.\n\n## Installation\n\nAsk the admin.\n");
    }

    @AfterEach
    void close() {
        project.close();
    }

    @Test
    void thePlannerHearsOfTasksOnlyWhenItAsks() {
        project.serve().on("planner", call("plan_help"), TASK);
        project.troupe("run", "Add b", "--review", "off").expect(0);
        List<FakeRequest> requests = project.model.requests();
        assertThat(requests.get(0).body().toString())
                .hasSizeLessThan(8000)
                .contains("No verify command is set", "\"learn\"")
                .doesNotContain(ADVICE, "A command whose output");
        assertThat(requests.get(1).text()).contains(ADVICE, KEY, "setup.when: Globs");
    }

    @Test
    void aPlannerThatMustWriteTasksIsToldHowAtOnce() {
        project.serve().on("planner", TASK);
        project.troupe("run", "Add b", "--plan-only", "plan.yaml").expect(0);
        assertThat(project.model.requests().get(0).body().toString())
                .contains(ADVICE, KEY)
                .doesNotContain("plan_help", "do it yourself");
    }

    @Test
    void theSummaryOfTheRepositoryPrefersSourceToTestData() {
        List<String> files = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            files.addAll(List.of("tests/case" + i + ".toml", "", "shop/part" + i / 2 + ".py", ""));
        }
        project.commit(files.toArray()).serve().on("planner", TASK);
        project.troupe("run", "Add b", "--review", "off").expect(0);
        assertThat(project.model.requests().get(0).system())
                .contains("shop/part14.py", "tests/ (30)", "A shop.")
                .doesNotContain("Ask the admin");
    }

    private String reviewed(String command) {
        project.commit("odd.py", "def total():\n    return 1\n");
        List<String> files = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            files.addAll(List.of("m" + i + ".py", "OldLog.write(item" + i + ")\n"));
        }
        project.commit(files.toArray()).serve().on("planner", call("bash", "command", command), KEEP);
        project.troupe("run", "Replace OldLog").expect(0);
        return project.model.requests().get(2).text();
    }

    @Test
    void theReviewerGetsARepeatedChangeOnceAndAnOddOneWithItsContext() {
        assertThat(reviewed("sed -i s/OldLog/Log/ m*.py; sed -i s/1/2/ odd.py"))
                .containsOnlyOnce("+ Log.write")
                .contains("200 lines in", " def total():\n-    return 1\n+    return 2");
    }

    @Test
    void oddLinesThatAreTooManyForADiffShareTheirHeadings() {
        assertThat(reviewed("sed -i s/OldLog/Log/ m*.py; git mv odd.py even.py; printf 'one\\n\\ntwo\\n' > new.txt"))
                .contains("3 odd lines in new.txt\n+ one\n+ (a blank line)\n+ two", "- odd.py\n+ even.py");
    }
}
