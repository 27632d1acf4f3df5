package dev.troupe.app.web;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Starting, resuming and approving on the page. */
class StartingPageTest extends BrowserTest {
    private static final String SEND = Browser.CONTROL + Browser.ENTER;
    private static final String READY = ".approval button:not([aria-disabled])";

    private static String valueOf(String field) throws InterruptedException {
        String selector = "dialog [name='" + field + "']";
        browser.awaitAny(selector);
        return browser.script("return document.querySelector(arguments[0]).value", selector)
                .asText();
    }

    private static void replace(String field, String text) throws InterruptedException {
        browser.click("dialog [name='" + field + "']", "");
        browser.script("document.activeElement.select()");
        browser.type(text);
    }

    @Test
    void aGoalIsPlannedThenApprovedSampledAndFinished() throws InterruptedException {
        project.commit("a.py", "old\n", "b.py", "old\n", "c.py", "old\n");
        api.close();
        api = new Served(project, "--approve=ask");
        Map<String, ?> task = Map.of(
                "id", "rename",
                "prompt", "Replace old with new. Keep the rest.",
                "run", "sed -i s/old/new/ \"$@\"",
                "check", "grep -q new \"$@\"",
                "each", Map.of("glob", List.of("*.py"), "per", 1));
        model.on("planner", call("submit_plan", "assumptions", List.of("Docs stay."), "tasks", List.of(task)));
        browser.open(api.server.url());
        browser.click("#view button", "Start a run");
        browser.await("dialog .settings", "compatible/scripted");
        browser.type("Rename old to new");
        replace("verify", "! grep old *.py");
        browser.click("dialog summary", "budget");
        replace("max-tokens", "2M");
        browser.type(SEND);

        browser.await(".plan-task", "3 files in 3 shards");
        browser.await(".decision", "Start this plan?");
        assertThat(browser.text("#view"))
                .contains("Keep the rest.", "Docs stay.", "! grep old *.py", "2,000,000 tokens");
        assertThat(browser.text(".plan-task .badge").lines()).containsExactly("needs approval", "needs approval");
        assertThat(browser.text(".figures")).contains("1 planned").doesNotContain("0 of 0");

        browser.await(".decision", "It starts 1 task, with 3 files in 3 shards. In 1 task a command goes first");

        browser.click(".decision button", "Sample");
        replace("shards", "1" + Browser.ENTER);
        browser.await(".run .badge", "paused");
        assertThat(browser.text(".approval dt").lines()).containsExactly("run of rename", "check of rename");
        browser.click(READY, "Approve");
        browser.await(".reason", "The rest is 2 shards. Going by the sample, it needs no model.");
        assertThat(browser.hash()).endsWith("/overview");
        browser.await(".next .primary", "Go on");
        browser.tab("plan");
        browser.click(".decision button", "Go on");
        api.awaitStatus("succeeded");
        assertThat(project.changed(project.troupe("status", "--json"))).containsExactly("a.py", "b.py", "c.py");
        browser.await(".tabs [aria-current]", "Overview");
        browser.click(".next summary", "More steps");
        browser.click(".next a", "By pattern");
        browser.awaitAny(".pattern");
    }

    @Test
    void aRedTrialIsExplainedAndAnEditLeavesTheNetworkOff() throws Exception {
        project.commit("a.py", "old\n");
        model.on(
                "planner",
                call(
                        "submit_plan",
                        "verify",
                        "! grep old a.py",
                        "assumptions",
                        List.of("`old` is in __init__ too."),
                        "tasks",
                        List.of(Map.of("id", "rename", "run", "sed -i s/old/new/ a.py"))),
                say("It is red until the work is done."));
        Path file = project.scratch.resolve("planned.yaml");
        project.troupe("run", "Rename", "--plan-only", file.toString()).expect(0);
        assertThat(file).content().contains("network: false");

        browser.open(api.server.url());
        browser.tab("plan");
        browser.await(".trial", "The planner saw this, and kept the plan.");
        assertThat(browser.text(".trial")).contains("red before any change.", "leftovers");
        assertThat(browser.count(".trial details[open]")).isZero();
        browser.click(".trial summary", "Output");
        browser.await(".trial pre", "! grep old a.py");
        assertThat(browser.text(".assumptions li")).isEqualTo("old is in __init__ too.");
        browser.await(".decision", "No task needs a model.");

        browser.click(".decision button", "Edit the plan");
        assertThat(valueOf("plan")).contains("network: false");
        browser.resize(Browser.PHONE);
        assertThat(browser.script("const d = document.querySelector('dialog'); return d.scrollHeight - d.clientHeight")
                        .asInt())
                .isZero();
        browser.resize(Browser.DESKTOP);
        replace("plan", valueOf("plan").replace("s/old/new/", "s/old/newer/"));
        browser.type(SEND);
        browser.await(".plan-columns", "by you");
        assertThat(api.get("/runs/latest/settings").ok().path("network").asText())
                .doesNotStartWith("on for");
    }

    @Test
    void theHeadNamesThePlannerAndVerifyWhileTheyWork() throws Exception {
        Path planned = project.scratch.resolve("planned");
        String wait = "until test -e " + planned + "; do sleep 0.1; done";
        model.on(
                "planner",
                call("bash", "command", wait),
                call("submit_plan", "verify", "sleep 60", "tasks", List.of(Map.of("id", "a", "run", "touch a"))));
        api.close();
        api = new Served(project, "--sandbox=off", "--approve=auto");
        api.post("/runs", "goal", "Add a").ok();

        browser.open(api.server.url());
        browser.await(".figures", "planning");
        assertThat(browser.text(".figures")).contains("being planned").doesNotContain("0 at work");
        Files.createFile(planned);
        browser.await(".figures", "verifying");
        api.post("/runs/latest/cancel", "{}").ok();
        api.awaitStatus("cancelled");
    }

    @Test
    void aTypedPlanOutlastsEscapeAReloadAndItsRefusalAndIsThenEditedAndDiscarded() throws InterruptedException {
        String plan = "{params: {name: null}, tasks: {id: add, run: touch $name}}";
        browser.open(api.server.url());
        browser.click("#view button", "Start a run");
        browser.type(plan);
        browser.click("dialog .choices label", "Plan");
        browser.type(Browser.ESCAPE);
        browser.reload();
        browser.click("#view button", "Start a run");
        assertThat(valueOf("text")).isEqualTo(plan);
        browser.type(SEND);
        browser.await("dialog textarea + .problem", "'name' has no default");

        replace("params", "name=a.txt" + SEND);
        browser.await(".plan-columns", "name=a.txt");
        browser.click(".decision button", "Edit the plan");
        replace("plan", "tasks: {id: other, run: touch b.txt}");
        browser.type(SEND);
        browser.await(".plan-task", "touch b.txt");
        api.awaitStatus("planned");
        browser.tab("overview");
        browser.click(".next a", "Read and start the plan");
        browser.click(".decision button", "Discard");
        browser.click("dialog footer button", "Discard");

        browser.await(".decision", "This plan was discarded");
        assertThat(project.git("branch", "--list", "troupe/*")).isEmpty();
        browser.click("#sidebar button", "New run");
        assertThat(valueOf("text")).isEmpty();
    }

    @Test
    void aResumeAndARetryAskForTheLimitThatWasMet() throws InterruptedException {
        model.on("work", call("write", "path", "a.txt", "content", "a"), call("read", "path", "a.txt"), say("Done."));
        project.runPlan("tasks: {id: work, prompt: Work.}", "--max-tokens", "100", "--agent-steps", "1")
                .expect(3);
        browser.open(api.server.url());
        browser.click(".next button", "Resume");
        assertThat(Long.parseLong(valueOf("max-tokens"))).isEqualTo(50_100L);
        assertThat(browser.text("dialog")).doesNotContain("--");
        replace("max-tokens", "101" + Browser.ENTER);
        browser.await("dialog .problem", "“Tokens for the run” 101 would pause the run again at once");
        replace("max-tokens", "1M" + Browser.ENTER);

        browser.click(".next button", "Retry unfinished");
        assertThat(valueOf("agent-steps")).isEqualTo("11");
        browser.click("dialog summary", "Mend verify");
        replace("verify 0", "test -f a.txt");
        browser.type(SEND);

        browser.await(".run .badge", "succeeded");
        api.awaitStatus("succeeded");
        assertThat(api.get("/runs/latest").ok().at("/checks/0/command").asText())
                .isEqualTo("test -f a.txt");
    }

    @Test
    void anEditOfAnOlderPlanIsRefusedAndItsTextIsKept() throws InterruptedException {
        api.post("/runs", "{\"plan_only\": true, \"plan\": \"tasks: {id: first, run: touch a}\"}")
                .ok();
        api.awaitStatus("planned");
        browser.open(api.server.url());
        browser.tab("plan");
        browser.click(".decision button", "Edit the plan");
        replace("plan", "tasks: {id: mine, run: touch b}");
        api.post("/runs/latest/resume", "{\"plan_only\": true, \"plan\": \"tasks: {id: theirs, run: touch c}\"}")
                .ok();
        api.awaitStatus("planned");

        browser.type(SEND);
        browser.await("dialog .problem", "nothing was saved");
        browser.awaitAny("dialog .newer-plan");
        browser.reload();
        browser.await(".plan-task", "theirs");
        browser.await("#view", "Your edit was not saved");
        browser.click(".decision button", "Edit the plan");
        assertThat(valueOf("plan")).contains("mine");
        browser.click("dialog footer button", "Save");
        browser.await("dialog .problem", "nothing was saved");

        browser.click("dialog .newer-plan label", "Replace");
        browser.click("dialog footer button", "Save");
        browser.await(".plan-task", "mine");
        api.awaitStatus("planned");
    }

    @Test
    void aRedVerifyCanBeChangedAndThePlanSaysWhatRan() throws InterruptedException {
        project.runPlan("tasks: [{id: a, run: \"echo WRONG > a.txt; touch $'x\\\\ny'\"}, {id: b, run: 'false'}]")
                .expect(1);
        String plan = MendedPlanTest.KNOWN_FAILURE + "tasks: [{id: a, run: echo RIGHT > a.txt}, {id: b, run: touch b}]";
        api.post("/runs/latest/resume", "plan", plan).ok();
        api.awaitStatus("failed");
        browser.open(api.server.url());
        browser.await(".reason", "Give the tests a verify command");
        assertThat(browser.count(".reason[data-status=failed] a")).isZero();
        browser.click(".next button", "Change verify");
        replace("verify 0", "test -f b" + SEND);
        browser.await(".run .badge", "succeeded");
        api.awaitStatus("succeeded");

        browser.tab("plan");
        browser.await(".earlier-version", "echo WRONG");
        browser.await(".plan-task dl", "echo RIGHT");
        browser.tab("changes");
        browser.await(".files", "x<U+000A>y");
    }

    @Test
    void oneGestureAnswersOneRequestAndTheCountFollows() throws InterruptedException {
        model.on("t.", call("bash", "command", "true"));
        project.runPlan(
                        "tasks: [{id: t1, prompt: A}, {id: t2, prompt: B}, {id: t3, prompt: C}, {id: t4, prompt: D}]",
                        "--approve",
                        "ask")
                .expect(3);
        browser.open(api.server.url());
        browser.await(".approvals h2", "(4)");

        for (int pauseMillis : List.of(80, 400)) {
            browser.doubleClick(READY, "Approve", pauseMillis);
            browser.awaitAny(".approvals h2:focus");
        }
        browser.awaitAny(READY);
        browser.script("document.querySelector(arguments[0]).focus()", READY);
        browser.type(Browser.ENTER + Browser.ENTER);
        Project.await("one card", () -> browser.count(".approval") == 1);
        browser.awaitAny(".approvals h2:focus");
        browser.type(Browser.ENTER);

        browser.await(".approvals h2", "(1)");
        assertThat(api.get("/runs/latest").ok().path("reason").asText()).isEqualTo("1 request waits for approval.");
    }
}
