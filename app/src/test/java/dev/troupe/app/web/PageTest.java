package dev.troupe.app.web;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.hang;
import static dev.troupe.agent.model.FakeReply.once;
import static dev.troupe.agent.model.FakeReply.say;
import static dev.troupe.agent.model.FakeReply.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeReply;
import dev.troupe.app.Project;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PageTest extends BrowserTest {
    private static final String MARKUP = "<img src=x onerror=document.body.remove()><u>marked</u>";

    private void open(String place) {
        browser.open(api.server.url() + "#/" + place);
    }

    @Test
    void theTokenLeavesTheAddressAndOutlastsAReload() throws InterruptedException {
        browser.open(api.origin);
        browser.await("#trouble", "no valid token");

        browser.open(api.server.url());
        browser.await("h1", "No runs yet");
        assertThat(browser.script("return location.href").asText()).isEqualTo(api.origin + "/");

        browser.open(api.origin);
        browser.await("h1", "No runs yet");
    }

    @Test
    void markupFromAGoalAModelOrAFileNameIsTextInEveryView() throws InterruptedException {
        String file = MARKUP.replace("/", "");
        model.on(
                "work",
                together(
                        call("write", "path", file, "content", MARKUP + "\u202E"),
                        call("note", "text", MARKUP, "files", List.of(file), "remember", true)),
                say(MARKUP));
        project.runPlan("{goal: '%s', tasks: {id: work, prompt: '%s'}}".formatted(MARKUP, MARKUP))
                .expect(0);

        open("");
        showsAsText("h1", MARKUP);
        showsAsText(".node", MARKUP);
        browser.tab("agents");
        showsAsText(".terms", "Report" + MARKUP);
        showsAsText(".call", file);
        browser.tab("journal");
        browser.click(".journal td:first-child a", "1");
        showsAsText("dialog", "Event ");
        browser.type(Browser.ESCAPE);
        showsAsText(".journal", MARKUP);
        browser.tab("changes");
        showsAsText(".list", file);
        showsAsText(".patch .added", MARKUP + "<U+202E>");
        browser.tab("notes");
        showsAsText(".note", MARKUP + file);
        browser.tab("cost");
        showsAsText(".cost", "compatible/scripted");
        browser.type("m");
        showsAsText(".note", "stale" + MARKUP);
        browser.type("s");
        browser.await("h1", "SQL");
        browser.type("/");
        browser.script("document.activeElement.select()");
        browser.type("select goal as '<u>', 7 from runs" + Browser.CONTROL + Browser.ENTER);
        showsAsText("#rows", "<u>7" + MARKUP + "7");
    }

    private static void showsAsText(String selector, String text) throws InterruptedException {
        browser.await(selector, text);
        assertThat(browser.count("u, img:not([src='/page/icon.svg'])")).isZero();
    }

    @Test
    void aGoalIsSubmittedByKeyboardThenWatchedToldAndCancelled() throws InterruptedException {
        CompletableFuture<Void> told = new CompletableFuture<>();
        model.on(
                "planner",
                call(
                        "submit_plan",
                        "goal",
                        "Tidy up",
                        "verify",
                        "true",
                        "tasks",
                        List.of(
                                Map.of("id", "listener", "prompt", "Listen."),
                                Map.of("id", "doomed", "prompt", "Wait."),
                                Map.of("id", "last", "prompt", "End.", "needs", List.of("doomed")))));
        model.on(
                "listener",
                FakeReply.from(
                        request -> told.thenApply(ignored -> say("Finished.")).join()));
        model.on("doomed", hang());
        open("");
        browser.await("h1", "No runs yet");

        browser.type("n");
        browser.click("dialog label", "Start at once");
        browser.click("dialog textarea", "");
        browser.type("Tidy up" + Browser.CONTROL + Browser.ENTER);
        browser.await(".graph .node[data-status=running]", "doomed");
        assertThat(browser.count(".graph path")).isEqualTo(1);
        browser.click(".node", "listener");
        browser.click("#view button", "Tell");
        browser.type("Mind the tabs." + Browser.CONTROL + Browser.ENTER);
        browser.await(".messages", "Mind the tabs.");
        told.complete(null);
        browser.await("#view h2", "listenerdone");
        browser.click(".list a", "doomed");
        browser.await("#view h2", "doomed");
        browser.click("#view button", "Cancel task");
        browser.click("dialog footer button", "Cancel doomed");
        browser.await("#view h2", "doomedcancelled");
        Project.await("the run's end", () -> !api.runs().find(RunFolders.LATEST).isLive());

        assertThat(model.of("listener").get(model.of("listener").size() - 1).text())
                .contains("Mind the tabs.");
    }

    @Test
    void questionsAreOneToALineAndTheAnswerShowsItsCitations() throws InterruptedException {
        model.on("answer", say("See README.md:1 and gone.txt:4."));
        open("");
        browser.click("#view button", "Start a run");
        browser.click("dialog label", "Questions");
        browser.click("dialog textarea", "");
        browser.type(" " + Browser.CONTROL + Browser.ENTER);
        browser.await("dialog .problem", "Give at least one");

        browser.type("Why?\n\nHow?" + Browser.CONTROL + Browser.ENTER);

        browser.await(".citations", "README.md:1A small project.gone.txt:4not found");
        assertThat(browser.text(".node b").lines()).containsExactly("q1", "q2", "answer");
        api.awaitStatus("succeeded");
    }

    @Test
    void aPausedRunGoesOnOnceItsLastApprovalIsAnswered() throws InterruptedException {
        model.on("good", call("bash", "command", "touch good.txt"));
        model.on("bad", call("bash", "command", "touch bad.txt # " + MARKUP));
        project.runPlan("tasks: [{id: good, prompt: Work.}, {id: bad, prompt: Work.}]", "--approve", "ask")
                .expect(3);
        open("");
        showsAsText(".approval pre", MARKUP);

        browser.click(".approval:has(a[href$=bad]) button", "Deny");
        Project.await("the denial", () -> browser.count(".approval") == 1);
        browser.click(".approval button:not([aria-disabled])", "Approve");

        browser.await(".run .badge", "succeeded");
        api.awaitStatus("succeeded");
        assertThat(project.changed(project.troupe("status", "--json"))).containsExactly("good.txt");
    }

    @Test
    void aRunIsCancelledAndThenRetried() throws InterruptedException {
        model.on("work", once(FakeReply.error(401, "authentication_error", "Bad key."), say("Done.")));
        project.runPlan("tasks: {id: work, prompt: Work.}").expect(3);
        open("");
        browser.await(".next button", "Resume");

        browser.click(".run button", "Cancel run");
        browser.click("dialog footer button", "Cancel this run");
        browser.click(".next button", "Retry unfinished");
        browser.click("dialog footer button", "Retry");

        browser.await(".run .badge", "succeeded");
        api.awaitStatus("succeeded");
    }

    @Test
    void aLargeRunIsFoldedPagedAndSearchedInASmallDocument() throws InterruptedException {
        generate(1000, 2);
        open("");
        browser.await(".node", "1,000/1,000 shards");
        browser.click(".fold", "1,000");
        browser.click(".inner .pager a", "»");
        browser.await(".inner", "callers.1000");
        assertThat(browser.count("*")).isLessThan(1500);

        browser.tab("journal");
        browser.await(".journal", "run.ended");
        assertThat(browser.count("*")).isLessThan(1500);
        browser.type("/");
        browser.type(GeneratedRun.RARE + Browser.ENTER);
        Project.await("the one match", () -> browser.count(".journal tbody tr") == 1);
        browser.click(".journal a", "callers.1");
        browser.await(".messages", "Files changed: none.");
        assertThat(browser.count(".bars a")).isEqualTo(2);
        assertThat(browser.count(".bars a.reduced")).isEqualTo(1);
    }

    @Test
    void aLiveUpdateKeepsTheFocusAndWhatWasTyped() throws InterruptedException {
        RunFolder run = generate(1, 1);
        open("runs/latest/journal");
        browser.await(".journal", "run.ended");
        browser.type("/");
        browser.type("half a wo");

        try (Journal journal = Journal.tryOpen(run.journal()).orElseThrow()) {
            journal.appendNow(List.of(new EventDraft("callers.1", new NoteAdded("Just in.", Map.of(), false))));
        }
        browser.await(".journal", "Just in.");

        assertThat(browser.script("return document.activeElement.value").asText())
                .isEqualTo("half a wo");
    }

    @Test
    void theThemeSwitchesAndNoViewOverflowsANarrowWindow() throws InterruptedException {
        generate(2, 2);
        open("");
        browser.await(".node", "callers");
        String colour = "return getComputedStyle(document.body).backgroundColor";
        String before = browser.script(colour).asText();
        browser.type("t");
        assertThat(browser.script(colour).asText()).isNotEqualTo(before);

        browser.resize(Browser.PHONE);
        for (String tab : List.of("agents", "journal", "changes", "notes", "cost", "overview")) {
            browser.tab(tab);
            assertThat(browser.overflow()).as(tab).isNotPositive();
        }
        browser.resize(Browser.DESKTOP);
    }
}
