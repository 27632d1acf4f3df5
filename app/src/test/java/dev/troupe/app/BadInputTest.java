package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.app.cli.Command;
import dev.troupe.app.cli.Commands;
import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A mistake gets exit code 2 and one message with its cause, before anything is spent or stored. */
class BadInputTest extends ProjectTest {
    private static final String PLAN = "tasks: {id: a, run: touch a}";

    private String refusal(String... arguments) {
        Project.Result result = project.troupe(arguments).expect(2);
        assertThat(result.out()).isEmpty();
        assertThat(project.repo.resolve(".git/troupe")).doesNotExist();
        assertThat(project.model.requests()).isEmpty();
        return result.err();
    }

    @Test
    void aFolderThatIsNoRepositoryOrHasNoCommit() {
        assertThat(refusal(project.plan(PLAN))).contains("not in a git repository", "git init");
        assertThat(refusal("status", "-C", "nowhere")).contains("no folder", "nowhere");
        project.git("init", "-q");
        assertThat(refusal(project.plan(PLAN))).contains("no commit yet", "git commit");
    }

    @Test
    void aModelThatCannotBeUsed() {
        project.init();
        assertThat(refusal("run", "Go")).contains("--model");
        assertThat(refusal(project.plan("tasks: {id: a, prompt: Go.}"))).contains("--model");
        assertThat(refusal("run", "Go", "--model", "anthropic/claude-haiku-4-5"))
                .contains("ANTHROPIC_API_KEY");
        assertThat(refusal("run", "Go", "--model", "sonnet")).contains("PROVIDER/ID");
        project.serve();
        assertThat(refusal("run", "Go", "--max-cost", "5")).contains("price of compatible/scripted", "--max-cost");
        assertThat(refusal(project.plan("tasks: {id: a, prompt: Go., limits: {cost: 1}}")))
                .contains("price of compatible/scripted");
        project.environment.remove("TROUPE_APPROVE");
        assertThat(refusal("run", "Go")).contains("no terminal", "--approve auto");
    }

    @Test
    void aCommandLineThatIsWrong() {
        project.init();
        assertThat(refusal("stats")).contains("Did you mean 'status'?");
        assertThat(refusal("--json", "status")).contains("options follow the command");
        assertThat(refusal("run")).contains("a goal or a plan");
        assertThat(refusal("run", "Rename", "total")).contains("in quotes");
        assertThat(refusal("run", "Go", "--paralel", "2")).contains("Did you mean '--parallel'?");
        assertThat(refusal("run", "Go", "--parallel", "0")).contains("--parallel", "from 1");
        assertThat(refusal("run", "Go", "--agent-time", "10")).contains("--agent-time", "90s");
        assertThat(refusal("run", "--plan", "missing.yaml")).contains("no file missing.yaml");
        assertThat(refusal(project.plan(PLAN, "--copy", ".env"))).contains("no .env");
        assertThat(refusal("status")).contains("no runs yet");
        assertThat(refusal("status", "zzz")).contains("no run 'zzz'", "troupe runs");
    }

    @Test
    void aPlanThatIsWrongIsNamedWithItsLine() {
        project.init();
        assertThat(refusal(project.plan("tasks:\n  - id: a\n    run: x\n    scoop: b\n")))
                .contains("line 4", "Did you mean 'scope'?");
        assertThat(refusal(project.plan("tasks:\n  - id: a\n    run: x\n    check: ! grep x y\n")))
                .contains("line 4", "single quotes");
        assertThat(refusal(project.plan("version: 2\nnovelty: 1\n"))).contains("version 2", "Upgrade");
    }

    @Test
    void aRepositoryMayLowerLimitsAndNothingElse() {
        FakeModelServer model = project.init(".troupe/config.yaml", "parallel: 2\napprove: auto\n")
                .serve();
        assertThat(refusal(project.plan(PLAN))).contains(".troupe/config.yaml, line 2", "'approve'");

        model.on("a", request -> call("glob", "pattern", request.step() + "*"));
        Project.Result run = project.commit(".troupe/config.yaml", "agent-steps: 2\nmax-agents: 999999\n")
                .runPlan("tasks: {id: a, prompt: Go.}")
                .expect(1);

        assertThat(model.of("a")).hasSize(3);
        assertThat(run.err()).contains("may lower 'max-agents' but not raise it", "2,000 agents");
    }

    @Test
    void aFlagBeatsAVariableAPlanAndTheConfigInThatOrder() {
        project.init().put("../config/troupe/config.yaml", "\uFEFFverify: echo user\r\n".getBytes(UTF_16LE));
        Function<Project.Result, String> check =
                run -> run.expect(0).json().at("/checks/0/command").asText() + " by "
                        + run.json().at("/checks/0/by").asText();
        String plan = "verify: echo plan\n" + PLAN;

        assertThat(check.apply(project.runPlan(PLAN))).isEqualTo("echo user by user");
        project.commit(".troupe/config.yaml", "verify: [echo repository]\n");
        assertThat(check.apply(project.runPlan(PLAN))).isEqualTo("echo repository by repository");
        assertThat(check.apply(project.runPlan(plan))).isEqualTo("echo plan by user");
        project.environment.put("TROUPE_VERIFY", "echo variable");
        assertThat(check.apply(project.runPlan(plan))).isEqualTo("echo variable by user");
        assertThat(check.apply(project.runPlan(plan, "--verify", "echo flag"))).isEqualTo("echo flag by user");
    }

    @Test
    void everyCommandHasHelpWithExamplesAndIsInTheReference() throws IOException {
        String reference = Files.readString(Project.SOURCES.resolve("docs/commands.md"));
        for (Command command : Commands.ALL) {
            assertThat(project.troupe(command.name(), "--help").expect(0).out())
                    .contains("Examples:\n  troupe " + command.name());
            assertThat(reference)
                    .contains("`" + command.name())
                    .contains(command.syntax().flags());
        }
    }

    @Test
    void aRefusedForkLeavesNoFolderBehind() {
        String run =
                project.init().runPlan("tasks: {id: a, run: touch a}").expect(0).text("run");

        project.troupe("fork", "--at", "1", "--cluster", "no-such-folder").expect(2);

        assertThat(Folders.list(project.repo.resolve(".git/troupe/runs")))
                .singleElement()
                .matches(folder -> folder.endsWith(run));
    }
}
