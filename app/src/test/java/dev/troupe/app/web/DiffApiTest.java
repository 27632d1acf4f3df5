package dev.troupe.app.web;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.Project;
import java.net.URLEncoder;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiffApiTest extends ServedTest {
    private JsonNode get(String route) {
        return api.get("/runs/latest/" + route).ok();
    }

    private JsonNode diff(String path) {
        return get("diff?path=" + URLEncoder.encode(path, UTF_8));
    }

    private List<String> changedLines(String path) {
        return diff(path)
                .path("patch")
                .asText()
                .lines()
                .filter(line -> line.matches("[-+].*") && !line.matches("(---|\\+\\+\\+) .*"))
                .toList();
    }

    private List<String> paths(String query) {
        return Served.column(get("changes?" + query).path("files"), "path");
    }

    private static List<String> authors(JsonNode file) {
        return file.path("authors")
                .valueStream()
                .map(author ->
                        author.path("task").asText() + " " + author.path("by").asText())
                .toList();
    }

    @Test
    void eachKindOfFileHasItsOwnPatch() {
        project.commit("thing", "file\n", "folder/in", "inner\n", "link", "plain\n", "moved", "same\ntext\n")
                .commit("latin", "caf\u00e9\n".getBytes(ISO_8859_1), "blob", new byte[] {0, 1});
        project.runPlan("""
                tasks:
                  id: all
                  run: |
                    rm -r thing folder link; mkdir thing; echo below > thing/x; echo flat > folder; ln -s latin link
                    mv moved m; mkdir moved; mv m moved/here
                    printf 'caf\\350\\n' > latin; printf '\\0\\2' > blob
                    echo one > "$(printf 'n\\351')"; echo two > "$(printf 'n\\350')"; echo three > né
                    for name in '*' '[a]' a ':(top)a' ' a ' 'a\\b' $'two\\nlines'; do printf '%q\\n' "$name" > "./$name"; done
                """).expect(0);
        project.git("checkout", "-q", get("overview").path("branch").asText());
        project.git("update-index", "--add", "--cacheinfo", "160000," + "1".repeat(40) + ",module");
        project.git("commit", "-qm", "Add a submodule");

        assertThat(changedLines("thing")).containsExactly("-file");
        assertThat(changedLines("thing/x")).containsExactly("+below");
        assertThat(changedLines("folder")).containsExactly("+flat");
        assertThat(changedLines("folder/in")).containsExactly("-inner");
        assertThat(changedLines("link")).containsExactly("-plain", "+latin");
        assertThat(changedLines("latin")).containsExactly("-caf\\xE9", "+caf\\xE8");
        assertThat(changedLines("n\\xE9")).containsExactly("+one");
        assertThat(changedLines("n\\xE8")).containsExactly("+two");
        assertThat(changedLines("né")).containsExactly("+three");
        assertThat(changedLines("*")).containsExactly("+\\*");
        assertThat(changedLines("[a]")).containsExactly("+\\[a\\]");
        assertThat(changedLines(":(top)a")).containsExactly("+:\\(top\\)a");
        assertThat(changedLines(" a ")).containsExactly("+\\ a\\ ");
        assertThat(changedLines("a\\b")).containsExactly("+a\\\\b");
        assertThat(changedLines("two\nlines")).containsExactly("+$'two\\nlines'");
        assertThat(changedLines("module")).containsExactly("+Subproject commit " + "1".repeat(40));
        assertThat(diff("blob").path("patch").asText()).contains("Binary files");
        assertThat(diff("moved/here").path("patch").asText()).contains("rename from moved\n");
        assertThat(authors(diff("n\\xE9"))).containsExactly("all command");
        assertThat(authors(diff("module"))).containsExactly("null null");
    }

    @Test
    void filesNameTheirTasksAndAreFilteredByTaskWriterAndPattern() {
        project.commit("a.txt", "Old(1)\n", "b.txt", "Old(2)\n", "c.txt", "Old(3)\nodd\n");
        model.on("hand", call("edit", "path", "c.txt", "old", "odd", "new", "even"), say("Done."));
        project.runPlan("""
                tasks:
                  - {id: swap, each: {glob: '*.txt', per: 2}, run: 'perl -pi -e s/Old/New/ "$@"'}
                  - {id: hand, needs: swap, prompt: Mend it.}
                  - {id: move, needs: hand, run: mv a.txt z.txt}
                """).expect(0);
        JsonNode patterns = get("patterns").path("patterns");

        assertThat(authors(diff("c.txt"))).containsExactly("swap.2 command", "hand model");
        assertThat(authors(diff("z.txt"))).containsExactly("swap.1 command", "move command");
        assertThat(paths("task=swap")).containsExactly("a.txt", "b.txt", "c.txt");
        assertThat(paths("agent=swap")).isEqualTo(paths("task=swap"));
        assertThat(paths("task=swap.2")).containsExactly("c.txt");
        assertThat(paths("by=model")).containsExactly("c.txt");
        assertThat(get("diff?by=model&path=c.txt").path("patch").asText())
                .contains("+even")
                .doesNotContain("-Old");
        assertThat(get("changes").path("tasks").toString()).isEqualTo("[\"swap\",\"hand\",\"move\"]");
        assertThat(patterns.at("/0/after").asText()).isEqualTo("New(2)");
        assertThat(paths("pattern=" + patterns.at("/0/id").asText())).containsExactly("b.txt", "c.txt");
        assertThat(get("patterns?order=rarest&search=C.").at("/total").asInt()).isEqualTo(2);
        assertThat(diff("c.txt").path("previous").asText()).isEqualTo("b.txt");
        assertThat(diff("c.txt").path("next").asText()).isEqualTo("z.txt");
        assertThat(api.get("/runs/latest/changes?task=swop").error(404)).contains("swap");
        assertThat(api.get("/runs/latest/changes?by=me").error(400)).contains("model");
        assertThat(api.get("/runs/latest/changes?pattern=0").error(404)).contains("no pattern");
    }

    @Test
    void workThatFailedOrWasTakenOffIsListedAndIsNotOnTheBranch() {
        model.on("again", call("write", "path", "again.txt", "content", "second\n"), say("Done."));
        project.runPlan("""
                tasks:
                  - {id: gone, run: echo gone > gone.txt}
                  - {id: again, run: echo first > again.txt}
                  - {id: broken, run: 'echo half > half.txt; false'}
                """).expect(1);
        assertThat(paths("")).containsExactly("again.txt", "gone.txt");
        project.troupe("drop", "latest", "gone");
        project.troupe("redo", "latest", "again", "Write second.");
        JsonNode work = get("unlanded").path("work");
        JsonNode undone = get("diff?task=again&path=again.txt&undone=" + work.at("/2/undone"));

        assertThat(Served.column(work, "task")).containsExactly("broken", "gone", "again");
        assertThat(Served.column(work, "status")).containsExactly("failed", "dropped", "redone");
        assertThat(paths("")).containsExactly("again.txt");
        assertThat(undone.path("patch").asText()).contains("+first");
        assertThat(changedLines("again.txt")).containsExactly("+second");
        for (String query : List.of("agent=broken", "task=broken", "task=gone", "agent=gone")) {
            assertThat(get("changes?" + query).path("on_branch").toString())
                    .as(query)
                    .isEqualTo("false");
        }
        assertThat(get("changes?task=again").path("on_branch").asBoolean()).isTrue();
        assertThat(api.get("/runs/latest/changes?task=again&undone=1").error(404))
                .contains("took no commit");
    }

    @Test
    void aCitationHasItsLineAndItsFileIsReadFromTheCommit() {
        project.commit("src/a.txt", "one\n  two\nkey " + Project.KEY + "\nfour\n", "blob", new byte[] {0, 1});
        model.on("answer", say("See src/a.txt:2, src/a.txt:3 and src/a.txt:9."))
                .on("q1", say("Read."))
                .on("q2", say("Read."));
        JsonNode run = project.troupe("investigate", "One?", "Two?", "--json")
                .expect(0)
                .json();
        project.commit("src/a.txt", "later\n", "later.txt", "later\n");

        assertThat(Served.column(run.path("citations"), "text")).containsExactly("two", "key [redacted]", "");
        JsonNode source = get("source?path=src/a.txt&offset=1&limit=2");
        assertThat(source.path("lines").toString()).isEqualTo("[\"  two\",\"key [redacted]\"]");
        assertThat(source.path("total").asInt()).isEqualTo(4);
        assertThat(source.path("commit")).isEqualTo(run.path("base"));
        for (String path : List.of("later.txt", "src", "src/*", ".git/config", "../repo/README.md", "/src", "a%00")) {
            assertThat(api.get("/runs/latest/source?path=" + path).error(404)).contains("is not a file of the commit");
        }
        assertThat(api.get("/runs/latest/source?path=blob").error(404)).contains("binary");
    }
}
