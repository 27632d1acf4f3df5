package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.FakeModelServer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plans and command lines that could be read as something else are read as meant, refused, or warned of. */
class SilentMissesTest extends ProjectTest {
    private static final String TOUCH = "tasks: {id: a, run: touch a}\n";

    private void initTree() {
        project.init(Stream.of("setup.py", "src/a.py", "src/gen/g.py", "tests/t.py", "web/yarn.lock", "app/[id]/p.ts")
                .flatMap(path -> Stream.of(path, "old\n"))
                .toArray());
    }

    private static String swap(String each) {
        return "tasks:\n- id: swap\n  each: " + each + "\n  run: perl -pi -e s/old/new/ \"$@\"\n";
    }

    private static List<String> warnings(Project.Result run) {
        return run.json().path("warnings").valueStream().map(JsonNode::asText).toList();
    }

    private String refusal(String plan, String... flags) {
        String said = project.runPlan(plan, flags).expect(2).err();
        assertThat(project.repo.resolve(".git/troupe/runs")).doesNotExist();
        return said;
    }

    @Test
    void aGlobThatMissesIsRefusedWithItsNearestMatch() {
        initTree();
        assertThat(refusal("protect: [test/**]\n" + TOUCH)).contains("'test/**'", "'tests/**'");
        assertThat(refusal("protect: ['{test,src}/**']\n" + TOUCH)).contains("'test/**'", "'tests/**'");
        assertThat(refusal(swap("['**', '!gen/**']"))).contains("'!gen/**'", "'!**/gen/**'");
        assertThat(refusal("tasks: {id: a, run: touch a, scope: ['!*.lock']}")).contains("'!**/*.lock'");
        assertThat(refusal("setup: {run: 'true', when: yarn.lock}\n" + TOUCH)).contains("'**/yarn.lock'");
        assertThat(refusal(swap("src/**.py"))).contains("line 3", "'src/**.py'", "'src/**/*.py'");
    }

    @Test
    void aNewPlanIsCheckedOnResume() {
        initTree();
        project.runPlan("tasks: {id: a, run: 'false'}").expect(1);
        assertThat(project.typing("protect: test/**\n" + TOUCH, false, "resume", "--plan", "-")
                        .expect(2)
                        .err())
                .contains("'tests/**'");
    }

    @Test
    void protectHoldsAtAnyDepthAndInBrackets() {
        initTree();
        String protect = "protect: ['*.lock', gen, 'app/[id]/**']\n";
        Project.Result run =
                project.runPlan(protect + swap("['**', '!nothing/**']")).expect(0);
        assertThat(project.changed(run)).containsExactly("setup.py", "src/a.py", "tests/t.py");
        assertThat(warnings(run)).isEmpty();

        project.runPlan(protect + "tasks: {id: a, run: echo > web/yarn.lock}").expect(1);
    }

    @Test
    void anEachWarnsOfTheFilesThatItProbablyMeant() {
        initTree();
        assertThat(warnings(project.runPlan(swap("['*.py', '!tests']")).expect(0)))
                .containsExactly("swap: the glob '*.py' does not look in deeper folders. '**/*.py' would take 2 more"
                        + " files: src/a.py, src/gen/g.py.");
        assertThat(warnings(project.runPlan(swap("{glob: [src, test/**], by: pom.xml}"))
                        .expect(0)))
                .satisfiesExactly(
                        first -> assertThat(first).contains("'test/**' matches no tracked file", "'tests/**'"),
                        second -> assertThat(second).contains("pom.xml"));
        project.commit("setup.py", "old marked\n");
        assertThat(warnings(
                        project.runPlan(swap("{glob: '*.py', grep: marked}")).expect(0)))
                .isEmpty();
    }

    @Test
    void eachGrepSearchesAllSourceAndNamesTheRest() {
        project.init(
                "a.js", "import  old\n",
                "b.js", "import older\n",
                "key.js", "const key = a + '\0' + b;\nimport old\n",
                "logo.png", "\0\1\2import old",
                "big.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 12\n");

        Project.Result run =
                project.runPlan(swap("{grep: 'import[[:space:]]+\\<old\\>'}")).expect(0);

        assertThat(project.changed(run)).containsExactly("a.js", "key.js");
        assertThat(project.landed(run, "key.js")).isEqualTo("const key = a + '\0' + b;\nimport new\n");
        assertThat(warnings(run))
                .containsExactly("swap: each.grep did not search 1 LFS pointer (big.csv); 1 binary file (logo.png).");
    }

    @Test
    void textThatYamlWouldCutIsRefused() {
        project.init();
        assertThat(refusal("tasks:\n- id: a\n  prompt: Replace #fff with a token\n"))
                .contains("line 3", "quotes");
        assertThat(refusal("goal: Close #12\n" + TOUCH)).contains("line 1", "quotes");
        assertThat(refusal("tasks:\n- id: a\n  run: x\n  each:\n    grep: color #fff\n"))
                .contains("line 5");
    }

    @Test
    void aDroppedVariableIsNeverReadAsEmpty() {
        project.init("show.sh", "echo \"${NEW_KEY?}\"\n").environment.put("NEW_KEY", "title");
        String plan = "tasks: {id: a, run: echo $NEW_KEY > a}";
        assertThat(refusal(plan)).contains("'a'", "--env NEW_KEY");
        assertThat(refusal(TOUCH, "--verify", "test -z $NEW_KEY")).contains("verify", "--env NEW_KEY");

        assertThat(project.landed(project.runPlan(plan, "--env", "NEW_KEY").expect(0), "a"))
                .isEqualTo("title\n");
        assertThat(project.runPlan("tasks: {id: a, run: bash show.sh}")
                        .expect(1)
                        .task("a")
                        .path("reason")
                        .asText())
                .contains("--env NEW_KEY");
    }

    @Test
    void aGoalComesFromStandardInputOrAFile() {
        FakeModelServer model = project.init()
                .put("../goal.md", "Add the größe.\r\n".getBytes(UTF_16), "../plan.yaml", TOUCH)
                .serve();
        model.on("planner", request -> call("submit_plan", "tasks", List.of(Map.of("id", "a", "run", "touch a"))));

        assertThat(project.typing("Add a.\n", false, "run", "-", "--json")
                        .expect(0)
                        .text("goal"))
                .isEqualTo("Add a.");
        assertThat(project.troupe("run", "../goal.md", "--json").expect(0).text("goal"))
                .isEqualTo("Add the größe.");
        int requests = model.requests().size();
        assertThat(project.troupe("run", "-").expect(2).err()).contains("empty");
        assertThat(project.troupe("investigate", "gaol.md").expect(2).err()).contains("no file gaol.md");
        assertThat(project.troupe("run", "../plan.yaml").expect(2).err()).contains("--plan ../plan.yaml");
        assertThat(model.requests()).hasSize(requests);
    }

    @Test
    void aPlanComesFromStandardInput() {
        project.init();
        assertThat(project.changed(project.typing(TOUCH, false, "run", "--plan", "-", "--json")
                        .expect(0)))
                .containsExactly("a");
    }

    @Test
    void falseNeverTurnsASwitchOn() {
        project.init().put("README.md", "Edited.\n");
        assertThat(refusal(TOUCH, "--include-dirty", "false")).contains("--include-dirty=false");
        assertThat(refusal(TOUCH, "--include-dirty", "No")).contains("switch");

        project.environment.put("TROUPE_INCLUDE_DIRTY", "true");
        assertThat(project.changed(
                        project.runPlan(TOUCH, "--include-dirty=false").expect(0)))
                .containsExactly("a");
        assertThat(project.troupe("diff", "--stat=false").expect(0).out()).contains("diff --git");
    }

    @Test
    void aSettingThatIsNotReadIsNamed() {
        project.init(".troupe/config.yml", "parallel: 1\n").environment.put("TROUPE_MAX_TOKEN", "5k");
        assertThat(project.runPlan(TOUCH).expect(0).err())
                .contains("config.yml is not read", "Did you mean TROUPE_MAX_TOKENS?");
    }

    @Test
    void aRoleWithANulReachesItsAgent() {
        FakeModelServer model =
                project.init(".troupe/roles/dba.md", "Mind the indexes.\0\0\0").serve();
        project.runPlan("tasks: {id: a, prompt: Go., role: dba}").expect(0);
        assertThat(model.of("a").get(0).text()).contains("Mind the indexes.");
    }

    @Test
    void aMisspeltAlternativeOrExclusionIsAWarning() {
        initTree();
        assertThat(warnings(project.runPlan(swap("'{test,src}/**/*.py'")).expect(0)))
                .singleElement()
                .asString()
                .contains("'test/**/*.py'", "tests/t.py");
        assertThat(warnings(
                        project.runPlan(swap("['**/*.{py,pyi}', '!test/**']")).expect(0)))
                .singleElement()
                .asString()
                .contains("'!tests/**' would exclude", "tests/t.py");
    }
}
