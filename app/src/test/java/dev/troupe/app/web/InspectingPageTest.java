package dev.troupe.app.web;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static dev.troupe.agent.model.FakeReply.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.Project;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The journal, the lists, cost, notes and SQL in a browser, and the frame around them. */
class InspectingPageTest extends BrowserTest {
    private void open(String place) {
        browser.open(api.server.url() + "#/" + place);
    }

    private static void append(RunFolder run, String agent, Event event) {
        try (Journal journal = Journal.tryOpen(run.journal()).orElseThrow()) {
            journal.appendNow(List.of(new EventDraft(agent, event)));
        }
    }

    private static void awaitCount(String selector, int count) throws InterruptedException {
        Project.await(count + " of " + selector, () -> browser.count(selector) == count);
    }

    @Test
    void anOpenedEventAndASearchFollowTheAddress() throws InterruptedException {
        RunFolder run = generate(2, 1);
        open("runs/" + run.id() + "/journal");
        browser.click(".journal a[href$='event=1']", "");
        browser.await("dialog[open]", "Event 1: run.started");
        browser.reload();
        browser.await("dialog[open]", "Event 1: run.started");
        browser.back();
        awaitCount("dialog", 0);
        browser.click(".journal a[href$='event=2']", "");
        browser.await("dialog[open]", "Event 2");
        browser.type(Browser.ESCAPE);
        awaitCount("dialog", 0);
        assertThat(browser.hash()).endsWith("/journal");
        assertThat(browser.focused()).isEqualTo("a Event 2 in full");

        browser.type("/");
        browser.type("A note" + Browser.ENTER);
        awaitCount(".journal tbody tr", 2);
        append(run, "callers.1", new NoteAdded("A note that came late", Map.of(), false));
        browser.type(Browser.ENTER);
        browser.await(".journal", "came late");

        browser.type(" unsent");
        browser.back();
        browser.await(".journal", "run.ended");
        assertThat(browser.script("return document.activeElement.value").asText())
                .isEmpty();
        browser.type("unsent" + Browser.TAB);
        assertThat(browser.hash()).endsWith("/journal");
    }

    @Test
    void aTasksEventsIncludeItsShardsAndDelegatesAndFailuresAreMarkedAndFiltered() throws InterruptedException {
        model.on("move.2", call("delegate", "prompt", "Look."), say("Done."));
        project.commit("a.txt", "a", "b.txt", "b");
        project.runPlan("""
                tasks:
                  - {id: move, each: {glob: "*.txt", per: 1}, prompt: Move., check: 'grep -q a "$@"', limits: {steps: 6}}
                  - {id: move-more, run: "true"}
                """).expect(1);
        assertThat(Served.column(api.get("/runs/latest/journal?agent=move").ok().path("events"), "agent"))
                .containsOnly("move");

        open("runs/latest/journal?agent=move");
        browser.await(".journal", "move.2/1");
        assertThat(browser.text(".journal td:nth-child(3)").lines())
                .containsOnly("move", "move.1", "move.2", "move.2/1");
        int failures = browser.count(".journal .badge");
        browser.click("select[name=failed] option", "Failures");
        awaitCount(".journal tbody tr", failures);
        assertThat(browser.text(".journal td:nth-child(3)").lines()).containsOnly("move.2");

        browser.tab("agents");
        browser.await(".list .badge", "1 failed");
        browser.click("select[name=status] option", "Failures");
        browser.await(".list", "move.2");
        assertThat(browser.text(".list .mono").lines()).containsExactly("move", "move.2");
    }

    @Test
    void costStartsWithTheDearestAndSortsAcrossPagesAndPagingKeepsTheFocus() throws InterruptedException {
        RunFolder run = generate(56, 1);
        spend(run, "callers.56", new Usage(1, 0, 0, 1, 0.0123));
        spend(run, "callers.55", new Usage(9000, 0, 0, 1, 0.0));
        String first = ".card + .card .cost tbody tr:first-child";
        browser.resize(Browser.PHONE);
        open("runs/latest/cost?parent=callers");
        browser.await(first, "callers.56$0.0133");
        assertThat(browser.script(
                                "return document.querySelector(arguments[0]).cells[1].getBoundingClientRect().right",
                                first)
                        .asInt())
                .isLessThan(Browser.PHONE);

        browser.click(".card + .card th a", "Input");
        browser.await(first, "callers.55");
        browser.type(Browser.ENTER);
        browser.awaitAny("[aria-sort=ascending] a:focus");
        browser.click(".pager a", "›");
        browser.await(".card + .card .cost tbody tr:last-child", "callers.55");
        assertThat(browser.focused()).isEqualTo("a Next page");
    }

    private static void spend(RunFolder run, String agent, Usage usage) {
        Reply reply = new Reply("compatible/other", "", List.of(), Reply.Stop.COMPLETE, usage, null);
        append(run, agent, new ModelReplied(reply, 1));
    }

    @Test
    void sqlKeepsItsDraftAndLargeIntegersAndNamesTheRunOfAnExample() throws InterruptedException {
        String older = generate(1, 1).id();
        generate(2, 1);
        open("runs/" + older + "/cost");
        browser.awaitAny(".cost");
        browser.click(".tools a", "SQL");
        browser.click(".examples button", "Where do the tokens go?");
        browser.await("#rows h2", "1 row");
        assertThat(browser.text(".examples option:checked")).startsWith(older);
        assertThat(browser.script("return query.value").asText()).contains("run = '" + older + "'");

        browser.script("query.select()");
        browser.type("select 9007199254740993 as a, -9223372036854775807 as b");
        browser.reload();
        browser.click(".console button", "Run query");
        browser.await("#rows tbody", "9007199254740993-9223372036854775807");
    }

    @Test
    void everyTabIsLegibleAndFitsAPhoneAndAnOpenNoteGoesStale() throws InterruptedException, IOException {
        model.on(
                "work",
                together(
                        call("write", "path", "new.txt", "content", "New.\n"),
                        call("read", "path", "gone.txt"),
                        call("note", "text", "Mind this.", "files", List.of("README.md"), "remember", true)),
                say("Done."));
        project.runPlan("{goal: Move every caller of OldLog to Log, tasks: {id: work, prompt: Work.}, verify: 'true'}")
                .expect(0);
        open("runs/latest/notes");
        browser.await(".note", "Mind this.");
        assertThat(browser.text(".note")).doesNotContain("stale");
        Files.writeString(project.repo.resolve("README.md"), "Edited.\n");
        browser.await(".note .badge", "stale");

        browser.resize(Browser.PHONE);
        for (var tab :
                browser.script("return [...document.querySelectorAll('.tabs a')].map(a => a.hash.split('/').pop())")) {
            browser.tab(tab.asText());
            isComfortable(tab.asText());
        }
        browser.click(".brand button", "Menu");
        isComfortable("menu");
        browser.click(".tools a", "SQL");
        browser.awaitAny(".console");
        isComfortable("sql");
        browser.type("n");
        browser.awaitAny("dialog[open]");
        isComfortable("dialog");
        browser.type(Browser.ESCAPE);

        browser.script("""
                for (const status of ["pending", "running", "done", "failed", "limit"]) {
                  for (const parent of document.querySelectorAll("main, .console, .tools a[aria-current]")) {
                    const badge = Object.assign(document.createElement("span"), {className: "badge", textContent: status});
                    parent.appendChild(badge).dataset.status = status;
                  }
                }""");
        isComfortable("badges");
    }

    private static void isComfortable(String name) throws InterruptedException, IOException {
        browser.awaitAny("#view[aria-busy=false]");
        for (String theme : List.of("dark", "light")) {
            browser.theme(theme);
            assertThat(Contrast.faintTexts(browser)).as("%s, %s", name, theme).isEmpty();
        }
        assertThat(browser.overflow()).as(name).isNotPositive();
        assertThat(browser.script(
                                "return [...document.querySelectorAll('.tabs, dialog')].some(e => e.scrollWidth > e.clientWidth)")
                        .asBoolean())
                .as("the tabs or the dialog scroll sideways in %s", name)
                .isFalse();
    }
}
