package dev.troupe.app.web;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChangesPageTest extends BrowserTest {
    private void open(String place) {
        browser.open(api.server.url() + "#/runs/latest/" + place);
    }

    private void nextFile(String path) throws InterruptedException {
        browser.type("]");
        browser.await("#patch-title", path);
    }

    private static String lines(String format, int count) {
        return IntStream.rangeClosed(1, count).mapToObj(format::formatted).collect(Collectors.joining());
    }

    @Test
    void aChangeThatIsHardToSeeIsSpelledOutAndKeysGoFromFileToFile() throws InterruptedException {
        project.commit("a-crlf", "one\r\ntwo\r\n", "b-blank", "one  \n", "c-end", "one\n", "d-mode", "one\n")
                .commit("e-long", lines("the old text of line %d of a long file\n", 9000));
        project.runPlan("""
                tasks:
                  id: tidy
                  run: |
                    printf 'one\\ntwo\\n' > a-crlf; echo one > b-blank; printf one > c-end; chmod +x d-mode
                    perl -pi -e s/old/new/ e-long
                """).expect(0);

        open("changes");
        browser.await(".patch .deleted", "-oneCRLF");
        assertThat(browser.text(".patch .added")).isEqualTo("+oneLF\n+twoLF");
        assertThat(browser.text(".authors")).contains("tidy, with a command", "Redo", "Drop");
        browser.script("document.querySelectorAll('.files a')[1].focus()");
        browser.type(Browser.ENTER);
        browser.await("#patch-title:focus", "b-blank");
        assertThat(browser.text(".patch .deleted mark")).isEqualTo("··");
        nextFile("c-end");
        assertThat(browser.text(".patch .added")).isEqualTo("+oneno newline at the end");
        nextFile("d-mode");
        assertThat(browser.text(".patch")).contains("100644 (file)", "100755 (executable file)");
        nextFile("e-long");
        assertThat(browser.text(".file .aside")).contains("+9,000−9,000cut");
        assertThat(browser.text(".cut")).contains("cut here");
        browser.click(".steps button", "To the list");
        browser.await(".files a:focus", "e-long");
        browser.resize(Browser.PHONE);
        assertThat(browser.overflow()).isZero();
    }

    @Test
    void aLargeChangeOpensByPatternAndLeadsToItsOddFileItsAuthorsAndItsFinding() throws InterruptedException {
        IntStream.rangeClosed(100, 220)
                .forEach(n -> project.put("src/f" + n + ".txt", "OldLog.write(" + n + ")\nend\n"));
        project.commit();
        model.on("hand", call("edit", "path", "src/f210.txt", "old", "end", "new", "stop"), say("Done."))
                .on("review", call("finding", "path", "src/f210.txt", "line", 2, "text", "Why stop?"), say("Odd."));
        project.runPlan("""
                tasks:
                  - {id: swap, each: {glob: 'src/*', per: 70}, run: 'perl -pi -e s/OldLog/Log/ "$@"'}
                  - {id: hand, needs: swap, prompt: Mend it.}
                """, "--review", "on").expect(0);

        open("changes");
        browser.await(".pattern", "121 lines changed in 121 files");
        assertThat(browser.text(".pattern:first-of-type mark")).isEqualTo("OldLog\nLog");
        browser.click(".orders a", "Rarest first");
        browser.await(".pattern:first-of-type", "1 line changed in 1 file");
        browser.click(".pattern a", "src/f210.txt");
        browser.await(".patch .finding", "Why stop?");
        assertThat(browser.text(".files small")).isEqualTo("swap.2, hand · command and model");

        browser.click(".findings a", "src/f210.txt:2");
        browser.await(".picker .pager", "101–121 of 121");
        browser.click(".pager a", "«");
        browser.await("#patch-title", "src/f100.txt");
        browser.click(".authors a", "swap.1");
        browser.await(".selection", "70 files");
        assertThat(browser.hash()).contains("task=swap.1");

        open("changes?by=model");
        browser.await(".patch .added", "+stop");
        assertThat(browser.text(".patch .added")).isEqualTo("+stop");
        open("changes?path=src/f22");
        browser.await(".patch .added", "Log.write(220)");
    }

    @Test
    void anUnusualLineIsShownWithItsPatternAndLeadsToItsFile() throws InterruptedException {
        project.commit("calls.py", "retry(x, 3)\n".repeat(20), "pay.py", "MAX_REFUNDS = 3\n");
        project.runPlan("tasks: {id: five, run: perl -pi -e s/3/5/ calls.py pay.py}")
                .expect(0);

        open("changes?view=patterns");
        browser.await(".pattern .unusual + .patch", "MAX_REFUNDS = 5");
        browser.resize(Browser.PHONE);
        assertThat(browser.overflow()).isZero();
        browser.click(".unusual a", "pay.py");
        browser.await("#patch-title", "pay.py");
    }

    @Test
    void workThatNeverLandedIsOneClickAwayAndSaysSo() throws InterruptedException {
        project.runPlan("tasks: {id: broken, run: 'echo half > half.txt; false'}")
                .expect(1);

        open("changes");
        browser.await(".empty", "Nothing has landed");
        browser.click(".views a", "Not on the branch 1");
        browser.await(".work", "failed");
        browser.click(".work a", "broken");
        browser.await(".patch .added", "+half");
        assertThat(browser.text(".unlanded")).contains("Not on the branch", "failed");
        assertThat(browser.text(".file .badge")).isEqualTo("not on the branch");
    }

    @Test
    void anAnswerIsMarkdownThatStaysTextAndItsCitationsOpen() throws InterruptedException {
        project.commit("src/__init__.py", lines("value = %d\n", 100));
        model.on("q.", say("It is **seen**.")).on("answer", say("""
                ## Found
                - It is **set** in `src/__init__.py:40`, and not in gone.py:4.
                - <img src=x onerror=alert(1)> ![plot](http://127.0.0.1/plot.png) [run](javascript:alert(1)) [doc](/api/runs)

                | Name | Count |
                |---|--:|
                | value | 100 |

                > See src/__init__.py:2.

                ```
                <u>code</u>
                ```
                """));
        project.troupe("investigate", "Where?", "How?").expect(0);
        project.commit("src/__init__.py", "later\n");

        open("overview");
        browser.await(".markdown h4", "Found");
        assertThat(browser.text(".markdown :is(strong, td, pre)")).isEqualTo("set\nvalue\n100\n<u>code</u>");
        assertThat(browser.text(".markdown")).contains("<img src=x onerror=alert(1)>", "doc (/api/runs)");
        assertThat(browser.count(".markdown :is(img, u)")).isZero();
        assertThat(browser.text(".markdown a").lines())
                .containsExactly("src/__init__.py:40", "Image: plot", "src/__init__.py:2");
        assertThat(browser.text(".citation")).contains("src/__init__.py:40value = 40", "gone.py:4not found");
        browser.click(".markdown a", ":40");
        browser.await(".source .cited", "value = 40");
        browser.awaitAny("#citation-1:focus");
        browser.click(".source a", "Later");
        browser.await(".source .patch", "value = 80");
        browser.reload();
        browser.await(".source .patch", "value = 80");
        browser.resize(Browser.PHONE);
        assertThat(browser.overflow()).isZero();

        open("agents?agent=q1");
        browser.await(".markdown strong", "seen");
    }
}
