package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static dev.troupe.agent.model.FakeReply.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.FakeRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes of the planner that do not reach the branch are named, and can be had back. */
class PlannersUnlandedWorkTest {
    private static final FakeReply EDIT = bash("echo new > a.txt; echo extra > extra.txt");
    private static final FakeReply KEEP = submit("{'keep_changes': true, 'tasks': []}");
    private static final FakeReply LOOK = call("read", "path", "a.txt");
    private static final FakeReply RECOVER =
            FakeReply.from(request -> bash(find("`(git diff --binary [^`]+)`", request.news())));

    private Project project;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        project = new Project(folder).init("a.txt", "old\n");
    }

    @AfterEach
    void close() {
        project.close();
    }

    private static FakeReply bash(String command) {
        return call("bash", "command", command);
    }

    private static FakeReply submit(String plan) {
        return FakeReply.rawCall("submit_plan", plan.replace('\'', '"'));
    }

    private static String find(String regex, String text) {
        Matcher matcher = Pattern.compile(regex).matcher(text);
        assertThat(matcher.find()).as(text).isTrue();
        return matcher.group(1);
    }

    private String fileInNamedRef(String text, String path) {
        return project.git("show", find("(refs/troupe/[\\w/-]+)", text) + ":" + path)
                .strip();
    }

    private Project.Result run(String... flags) {
        return project.troupe(Stream.concat(Stream.of("run", "Make it new", "--json"), Stream.of(flags))
                .toArray(String[]::new));
    }

    @Test
    void changesThatAPlanForgetsAreNamedToTheUserAndTheReviewer() {
        project.serve().on("planner", EDIT, submit("{'tasks': [{'id': 't', 'run': 'echo other > a.txt'}]}"));
        Project.Result result = run().expect(0);
        assertThat(result.json().path("warnings")).hasSize(1);
        String warning = result.json().at("/warnings/0").asText();
        assertThat(warning).contains("extra.txt").doesNotContain(" a.txt");
        assertThat(fileInNamedRef(warning, "extra.txt")).isEqualTo("extra");
        assertThat(project.model.of("review").get(0).text()).contains("changes to extra.txt were discarded");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'keep_changes': false, 'tasks': [{'id': 't', 'run': 'touch b'}]}",
                "{'tasks': [{'id': 't', 'run': 'rm a.txt; echo x > extra.txt'}]}"
            })
    void anExperimentIsDiscardedWithNoWarning(String plan) {
        project.serve().on("planner", EDIT, submit(plan));
        assertThat(run("--review", "off").expect(0).json().path("warnings")).isEmpty();
    }

    @Test
    void aNewPlanDoesNotMoveTheRefThatTheWarningNames() {
        project.serve()
                .on("planner", EDIT, submit("{'tasks': [{'id': 't', 'run': 'false'}]}"), bash("echo b > b.txt"), KEEP);
        Project.Result result = run("--review", "off").expect(0);
        assertThat(fileInNamedRef(result.json().path("warnings").toString(), "a.txt"))
                .isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPlanThatIsFollowedByAChangeIsSubmittedAgain(boolean byCommand) {
        FakeReply late = byCommand ? bash("touch late.txt") : call("write", "path", "late.txt", "content", "x\n");
        project.serve().on("planner", together(EDIT, KEEP, late), together(KEEP, LOOK));
        assertThat(project.changed(run("--review", "off").expect(0))).containsExactly("a.txt", "extra.txt", "late.txt");
        assertThat(project.model.of("planner")).hasSize(2);
    }

    @Test
    void aPlannerAtItsLimitIsRetriedOnItsFiles() {
        AtomicBoolean submits = new AtomicBoolean();
        project.serve().on("planner", request -> {
            if (request.text().contains("An earlier attempt")) {
                return submits.get() ? KEEP : LOOK;
            }
            return request.step() == 0 ? EDIT : say("Nearly.");
        });
        Project.Result first = run("--agent-steps", "1", "--review", "off").expect(1);
        assertThat(project.troupe("status").out())
                .contains("higher --agent-steps", "work/planner/1")
                .doesNotContain("too weak", "No task has started");
        assertThat(fileInNamedRef(first.text("reason"), "a.txt")).isEqualTo("new");

        Project.Result second = project.troupe("resume", "--retry", "--json").expect(1);
        assertThat(fileInNamedRef(second.text("reason"), "a.txt")).isEqualTo("new");

        submits.set(true);
        Project.Result last = project.troupe("resume", "--retry", "--json").expect(0);
        assertThat(project.changed(last)).containsExactly("a.txt", "extra.txt");
        assertThat(last.text("summary")).endsWith("2 files changed.");
    }

    @Test
    void aPlannerAtItsLimitBeforeANewPlanCanGetItsChangesBack() {
        project.serve()
                .on(
                        "planner",
                        submit("{'tasks': [{'id': 't', 'run': 'false'}]}"),
                        EDIT,
                        LOOK,
                        say("Nearly."),
                        RECOVER,
                        KEEP);
        Project.Result first = run("--agent-steps", "2", "--review", "off").expect(1);
        assertThat(fileInNamedRef(first.text("reason"), "a.txt")).isEqualTo("new");
        assertThat(project.troupe("status").out()).contains("--retry --agent-steps");
        assertThat(project.changed(project.troupe("resume", "--retry", "--json").expect(0)))
                .containsExactly("a.txt", "extra.txt");
    }

    @Test
    void changesThatTurnVerifyRedCanBeBroughtBack() {
        project.serve()
                .on(
                        "planner",
                        EDIT,
                        submit(
                                "{'keep_changes': true, 'tasks': [], 'keep_green': true, 'verify': ['test ! -f extra.txt']}"),
                        RECOVER,
                        bash("rm extra.txt"),
                        KEEP);
        assertThat(project.changed(run("--review", "off").expect(0))).containsExactly("a.txt");
    }

    @Test
    void changesThatConflictWithTheBranchCanBeBroughtBack() {
        FakeReply keepAfterUsersCommit = FakeReply.from(request -> {
            project.git("switch", "-q", "out");
            project.commit("a.txt", "theirs\n").git("switch", "-q", "-");
            return KEEP;
        });
        project.serve()
                .on(
                        "planner",
                        submit("{'tasks': [{'id': 't', 'run': 'false'}]}"),
                        EDIT,
                        keepAfterUsersCommit,
                        RECOVER,
                        bash("grep -q '^<<<<<<<' a.txt && echo both > a.txt"),
                        KEEP);
        Project.Result result =
                run("--review", "off", "--branch", "out", "--replans", "2").expect(0);
        assertThat(project.model.of("planner").get(3).news()).contains("conflict with the branch in a.txt");
        assertThat(project.landed(result, "a.txt")).isEqualTo("both\n");
        assertThat(project.landed(result, "extra.txt")).isEqualTo("extra\n");
    }

    @Test
    void changesThatLandedAreNotOfferedAgain() {
        project.serve()
                .on(
                        "planner",
                        EDIT,
                        submit("{'keep_changes': true, 'tasks': [{'id': 't', 'run': 'false'}]}"),
                        call("give_up", "reason", "No way."));
        run("--review", "off").expect(1);
        assertThat(project.model.of("planner"))
                .hasSize(3)
                .map(FakeRequest::text)
                .noneMatch(text -> text.contains("git apply"));
    }
}
