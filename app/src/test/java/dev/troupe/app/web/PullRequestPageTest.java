package dev.troupe.app.web;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.ProjectTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Takes a finished run to its pull requests in the browser. */
class PullRequestPageTest extends ProjectTest {
    private static Browser browser;

    private HandoverFixture run;
    private Served api;

    @BeforeAll
    static void startBrowser(@TempDir Path profile) throws IOException {
        browser = new Browser(profile);
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void serve() throws IOException {
        project.serve().on("callers.1", call("write", "path", "find/a.txt", "content", "newest\n"), say("Done."));
        run = new HandoverFixture(project);
        api = new Served(project);
    }

    @AfterEach
    void leave() throws IOException {
        Files.deleteIfExists(run.hold);
        List<String> errors = browser.errors();
        browser.open("about:blank");
        api.close();
        assertThat(errors).as("the console").isEmpty();
    }

    private void open(String place) {
        browser.open(api.server.url() + "#/runs/latest/" + place);
    }

    @Test
    void aSplitOutlastsAReloadAndOnlyTheDialogPushes() throws Exception {
        open("pull-request");
        browser.await(".report h2, .report h3, .report h4", "Changes by pattern");
        assertThat(browser.text(".report-title")).contains("<b>everywhere</b>");
        browser.await("#view code", "troupe apply");
        browser.click(".report a", "Show Markdown");
        browser.await(".report-raw", "## Goal");
        browser.click(".report button", "Copy text");
        browser.await("#toast", "Copied");

        Files.createFile(run.hold);
        browser.click(".readiness button", "Split");
        browser.click("dialog footer button", "Split");
        browser.await(".job", "4 pieces left to verify");
        browser.reload();
        browser.await(".job", "Splitting");
        Files.delete(run.hold);
        browser.await(".job", "The split has finished");
        assertThat(browser.text(".pieces")).contains("Owners: @money", "Needs " + run.branch + "-add", "passed");
        browser.click(".pieces a", "pay");
        browser.await(".report", "one piece of a larger change");

        browser.click(".readiness button", "Publish");
        browser.await("dialog", "../remote.git");
        assertThat(browser.count(".pushed-branches li")).isEqualTo(4);
        assertThat(run.remoteBranches()).isEqualTo("main");
        List<String> named = browser.text(".pushed-branches li").lines().toList();
        browser.click("dialog footer button", "Push");
        browser.await(".readiness .badge", "published");
        browser.await(".readiness button", "Update");
        assertThat(run.remoteBranches().lines()).hasSize(5).containsAll(named);
        assertThat(browser.count(".pieces a[href^='https://example.invalid/']")).isEqualTo(4);
    }

    @Test
    void aMovedBranchIsVerifiedAgainAndAMovedMainIsCaughtUpWith() throws Exception {
        project.git("switch", run.branch);
        project.commit("MINE", "x\n").git("switch", "main");
        project.commit("web/c.txt", "old\n");
        open("pull-request");
        browser.await(".readiness", "has moved since the run verified it");
        browser.await(".readiness", "main has 1 commit");
        assertThat(browser.text(".readiness button")).doesNotContain("Publish");
        browser.click(".readiness button", "Verify again");
        browser.await(".readiness", "Verify passed");
        api.awaitStatus("succeeded");

        browser.tab("changes");
        browser.await(".next .primary", "Pull request");
        assertThat(browser.count(".next a[href*='/changes']")).isZero();
        browser.click(".next button", "Catch up");
        browser.await("dialog", "New base");
        browser.type(Browser.CONTROL + "a");
        browser.type("mian" + Browser.ENTER);
        browser.await("dialog .problem", "'mian' names none");
        browser.type(Browser.CONTROL + "a");
        browser.type("main" + Browser.ENTER);
        browser.await("#toast", "now starts from main");
        api.awaitStatus("succeeded");
        assertThat(project.git("show", run.branch + ":web/c.txt")).isEqualTo("new");
    }

    @Test
    void aRefusedDropStaysInItsDialogAndARedoTakesAText() throws Exception {
        open("agents?agent=add");
        browser.click("#view button", "Drop");
        browser.click("dialog footer button", "Drop");
        browser.await("dialog .problem", "the task 'tidy' does not replay without 'add'");
        browser.type(Browser.ESCAPE);

        open("agents?agent=callers.1");
        browser.click("#view button[aria-label='Redo callers.1']", "Redo");
        browser.await("dialog", "Redo callers.1?");
        browser.type("Write newest.");
        browser.click("dialog footer button", "Redo");
        browser.await("#toast", "callers.1 runs again");
        api.awaitStatus("succeeded");
        assertThat(project.git("show", run.branch + ":find/a.txt")).isEqualTo("newest");

        open("changes?task=callers.2");
        browser.click("#view button[aria-label='Drop callers.2']", "Drop");
        browser.click("dialog footer button", "Drop");
        browser.await("#toast", "callers.2 was dropped");
        api.awaitStatus("succeeded");
        assertThat(project.git("show", run.branch + ":pay/b.txt")).isEqualTo("old");
    }
}
