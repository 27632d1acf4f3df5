package dev.troupe.app.web;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeReply;
import dev.troupe.app.Project;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent.RunWarned;
import dev.troupe.state.journal.Journal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How the page shows failures, waits and output. */
class FailurePageTest extends BrowserTest {
    private static final String AT_END = "const box = document.querySelector('.follow');"
            + "return box.scrollTop > 0 && box.scrollHeight - box.scrollTop - box.clientHeight < 2";

    private void open(String place) {
        browser.open(api.server.url() + "#/runs/latest/" + place);
    }

    private static void fitsAPhone(String name) {
        browser.resize(Browser.PHONE);
        assertThat(browser.overflow()).as(name).isZero();
        browser.resize(Browser.DESKTOP);
    }

    @Test
    void aRedVerifyShowsItsOutputItsTestsAndItsRepairs() throws InterruptedException {
        project.commit(".gitignore", "out/\n", "test.sh", """
                mkdir -p out; seq 1 20000; printf 'half\\r\\033[31mfull\\033[0m\\n'
                test -e new.txt && body='<failure message="it does not hold"/>' || gone='<testcase classname="s" name="gone"/>'
                echo "<testsuite><testcase classname='s' name='alpha'>$body</testcase>$gone</testsuite>" > out/TEST-s.xml
                test ! -e new.txt
                """);
        model.on("repair.*", request -> say("It is mended."));
        project.runPlan(
                        "{verify: \"echo start\\nsh test.sh\", tasks: {id: work, run: touch new.txt}}",
                        "--repairs",
                        "1",
                        "--agent-steps",
                        "2")
                .expect(1);

        open("overview");
        browser.await(".excerpt", "20000\nhalf\nfull\n");
        assertThat(browser.text(".line")).contains("Line 2 failed: sh test.sh");
        assertThat(browser.text(".names")).contains("s.alpha it does not hold", "s.gone");
        assertThat(browser.text(".repair")).contains("repair.1", "landed no change");
        assertThat(browser.text("#view")).doesNotContain("/troupe/output", "troupe logs");
        fitsAPhone("verify");

        browser.click(".excerpt a", "See the whole output");
        browser.await(".log", "20000\nhalf\nfull\n");
        assertThat(browser.script(AT_END).asBoolean()).isTrue();
        fitsAPhone("output");
        browser.click("[aria-label='Pages of output'] a", "«");
        browser.await(".log", "start\n1\n2\n");

        open("journal?kind=verify.finished");
        browser.click(".journal td:first-child > *", "");
        browser.await(".nested pre", "19999\n20000\n");
        assertThat(browser.text("body")).doesNotContain("/troupe/output");
        fitsAPhone("event");
    }

    @Test
    void testsThatFailedOnTheBaseTooAreAcceptedWithAButton() throws InterruptedException {
        project.commit("test.sh", """
                echo '<testsuite><testcase name="good"/><testcase name="bad"><failure/></testcase></testsuite>' > "$TROUPE_REPORTS/s.xml"
                exit 1
                """);
        project.runPlan("{verify: sh test.sh, tasks: {id: work, run: touch new.txt}}")
                .expect(1);

        open("overview");
        browser.click(".next button", "Accept the tests");

        browser.await(".run .badge", "succeeded");
        api.awaitStatus("succeeded");
    }

    @Test
    void aRedShardShowsItsCheckAndItsPartialWork() throws InterruptedException {
        project.commit("src/a.txt", "old\n", "src/b.txt", "old\n");
        model.on("port.1", call("bash", "command", "echo new > src/a.txt"));
        model.on(
                "port.2",
                request -> request.step() == 0 ? call("bash", "command", "echo odd > src/b.txt") : say("All good."));
        project.runPlan("""
                        tasks:
                        - {id: port, each: {glob: "src/*", per: 1}, prompt: Port., check: 'cat "$@"; grep -q new "$@"'}
                        - {id: tidy, needs: port, run: "true"}
                        """, "--agent-steps", "3").expect(1);

        open("overview");
        browser.await(".evidence", "Its check exited with 1");
        assertThat(browser.text(".excerpt")).isEqualTo("odd");
        assertThat(browser.text(".report")).contains("The model's own report", "All good.");
        assertThat(browser.text(".reason a")).isEqualTo("port.2\ntidy");
        assertThat(browser.text(".failure a[href$='changes?agent=port.2']")).contains("1 file, not landed");
        fitsAPhone("task");

        browser.click(".node", "port");
        browser.await(".split h2", "port.2");
        assertThat(browser.text(".list")).doesNotContain("port.1");
        assertThat(browser.text(".excerpt")).isEqualTo("odd");
        fitsAPhone("shard");
    }

    @Test
    void theReviewTheAssumptionsAndEveryWarningCanBeRead() throws InterruptedException {
        project.commit("a.txt", "old\n");
        model.on(
                        "planner",
                        call("bash", "command", "echo new > a.txt"),
                        FakeReply.rawCall(
                                "submit_plan",
                                "{\"keep_changes\": true, \"tasks\": [], \"assumptions\": [\"Only a.txt is meant.\"]}"))
                .on("review", call("finding", "path", "a.txt", "line", 1, "text", "It is odd."), say("Half."));
        project.troupe("run", "Make it new").expect(0);
        try (Journal journal =
                Journal.tryOpen(api.runs().find("latest").journal()).orElseThrow()) {
            journal.appendNow(IntStream.rangeClosed(1, 25)
                    .mapToObj(number -> new EventDraft(null, new RunWarned("planner: It met fault " + number + ".")))
                    .toList());
        }

        open("overview");
        browser.await(".assumptions", "Only a.txt is meant.");
        assertThat(browser.text(".findings a[href*='changes?path=a.txt']")).isEqualTo("a.txt:1");
        assertThat(browser.text(".warning a")).startsWith("planner");
        fitsAPhone("review");
        browser.tab("changes");
        browser.await(".folded summary", "warnings");
        browser.resize(Browser.PHONE);
        assertThat(browser.script("return scrollY + document.querySelector('#view').getBoundingClientRect().top")
                        .asInt())
                .isLessThan(400);
        browser.resize(Browser.DESKTOP);
        browser.click(".folded summary", "warnings");
        browser.click("#head a", "more warnings");
        browser.click(".card:has(.warnings) .pager a", "›");
        browser.await(".warnings", "fault 25.");
    }

    @Test
    void aRunningCommandIsNamedAndItsOutputIsLive() throws InterruptedException {
        String slow = "seq 1 200; for i in $(seq 1 600); do echo tick $i; sleep 0.1; done";
        api.post("/runs", "plan", "{verify: 'echo verifying; sleep 60', tasks: {id: slow, run: '" + slow + "'}}")
                .ok();

        open("overview");
        browser.await(".commands", "slow: run" + slow);
        browser.await(".commands", "verifyecho verifying");
        fitsAPhone("running");
        browser.click(".commands a[href$='task=slow']", "");
        browser.await(".log", "tick");
        String first = browser.text(".log");
        Project.await("more output", () -> browser.text(".log").length() > first.length());
        assertThat(browser.script(AT_END).asBoolean()).isTrue();

        api.post("/runs/latest/cancel", "{}").ok();
        api.awaitStatus("cancelled");
    }

    @Test
    void anOutageShowsAsAWaitAndATranscriptFollowsUntilItIsScrolled() throws InterruptedException {
        AtomicBoolean down = new AtomicBoolean(true);
        CompletableFuture<Void> scrolled = new CompletableFuture<>();
        CompletableFuture<Void> seen = new CompletableFuture<>();
        model.on("work", request -> {
            if (down.get()) {
                return FakeReply.error(503, "overloaded", "Try later.").withHeader("retry-after", "1");
            } else if (request.step() == 30) {
                scrolled.join();
            } else if (request.step() == 33) {
                seen.join();
                return say("Done.");
            }
            return call("write", "path", "n.txt", "content", "number " + request.step() + ".");
        });
        try {
            api.post("/runs", "plan", "tasks: {id: work, prompt: Work.}").ok();
            open("agents");
            browser.await("#head .provider", "Try later.");
            browser.await(".list", "waits for the provider");
            assertThat(browser.text("#view .provider")).contains("Waiting for the provider since");
            assertThat(browser.text(".figures")).doesNotContain("at work");
            fitsAPhone("outage");

            down.set(false);
            browser.await(".messages", "number 29.");
            assertThat(browser.count(".provider")).isZero();
            assertThat(browser.script(AT_END).asBoolean()).isTrue();
            fitsAPhone("following");

            browser.script("document.querySelector('.follow').scrollTop = 100");
            Project.await("the held place", () -> browser.hash().contains("paged=1"));
            scrolled.complete(null);
            browser.await(".split .facts", "33 model calls");
            assertThat(browser.text(".messages")).doesNotContain("number 32.");
            browser.click(".aside a", "Follow");
            browser.await(".messages", "number 32.");
        } finally {
            scrolled.complete(null);
            seen.complete(null);
        }
        api.awaitStatus("succeeded");
    }
}
