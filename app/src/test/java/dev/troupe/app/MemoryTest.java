package dev.troupe.app;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static dev.troupe.agent.model.FakeReply.together;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What an agent sees of other agents, of earlier runs and of its own past. */
class MemoryTest extends ProjectTest {
    @Test
    void aSiblingHearsEachNoteOnceWithThoseAboutItsFilesFirst() {
        CyclicBarrier started = new CyclicBarrier(2);
        CyclicBarrier noted = new CyclicBarrier(2);
        FakeModelServer model =
                project.init("mine.txt", "a\n", "other.txt", "b\n").serve();
        FakeReply notes = together(Stream.concat(
                        Stream.of(
                                call("note", "text", "About your file.", "files", List.of("mine.txt")),
                                call("bash", "command", "echo private-$((50+5))")),
                        IntStream.range(0, 20)
                                .mapToObj(n -> call(
                                        "note", "text", n + " " + "filler ".repeat(50), "files", List.of("other.txt"))))
                .toArray(FakeReply[]::new));
        model.on(
                "finder",
                FakeReply.from(request -> RunTest.meet(started, notes)),
                FakeReply.from(request -> RunTest.meet(noted, say("Done."))));
        model.on(
                "sibling",
                FakeReply.from(request -> RunTest.meet(noted, RunTest.meet(started, call("glob", "pattern", "*")))),
                call("sql", "query", "select count(*) from notes"),
                call("sql", "query", "select * from events"));

        project.runPlan("tasks: [{id: finder, prompt: Go.}, {id: sibling, prompt: Go., scope: mine.txt}]")
                .expect(0);

        String news = model.of("sibling").get(1).news();
        assertThat(news.substring(news.indexOf("# Notes")))
                .startsWith("# Notes from other agents\n- finder: About your file.")
                .contains("more are in the sql table notes")
                .hasSizeLessThanOrEqualTo(2000);
        assertThat(model.of("sibling").get(2).news()).endsWith("21");
        assertThat(model.of("sibling").get(2).text()).containsOnlyOnce("About your file.");
        assertThat(model.of("sibling").get(3).text()).doesNotContain("private-");
    }

    @Test
    void aMemoryOutlivesItsRunAndGoesStaleWithItsFile() {
        FakeModelServer model = project.init("db.py", "POOL = 4\n").serve();
        model.on(
                "learn",
                call(
                        "note",
                        "text",
                        "The pool holds four connections.",
                        "files",
                        List.of("./db.py"),
                        "remember",
                        true));
        project.runPlan("tasks: {id: learn, prompt: Go.}").expect(0);
        project.troupe("memory", "add", "Invoices are rounded down.").expect(0);

        project.runPlan("tasks: {id: fresh, prompt: Enlarge the connection pool.}")
                .expect(0);
        project.commit("db.py", "POOL = 9\n")
                .runPlan("tasks: {id: later, prompt: Tidy up., scope: db.py}")
                .expect(0);

        assertThat(model.of("fresh").get(0).text())
                .contains("The pool holds four connections. (db.py)")
                .doesNotContain("[stale", "Invoices");
        assertThat(model.of("later").get(0).text()).contains("The pool holds four connections. (db.py) [stale");
        assertThat(project.troupe("memory", "list").out()).contains("[stale] The pool");
        assertThat(project.troupe("sql", "select stale from memories order by id", "--json")
                        .out()
                        .strip())
                .isEqualTo("[{\"stale\":1},{\"stale\":0}]");
        project.troupe("memory", "forget", "1").expect(0);
        assertThat(project.troupe("memory", "list", "--json").json()).hasSize(1);
        assertThat(project.troupe("memory", "forget", "1").expect(2).err()).contains("no memory 1");
    }

    @Test
    void rolesNestedRulesAndSkillsReachTheAgentsThatTheyAreFor() {
        FakeModelServer model = project.init(
                        ".troupe/roles/dba.md",
                        "Mind the indexes.\n",
                        "db/AGENTS.md",
                        "Migrations are append-only.\n",
                        "db/a.sql",
                        "a\n",
                        "web/CLAUDE.md",
                        "No inline styles.\n",
                        ".claude/skills/release/SKILL.md",
                        "---\r\nname: release\r\ndescription: Use when: cutting a release\r\n---\r\nThe long procedure.\r\n")
                .serve();
        model.on("learn", call("note", "text", "Migrations lock the orders table.", "remember", true));

        project.runPlan("""
                tasks:
                  - {id: learn, prompt: Go., role: dba}
                  - {id: same, prompt: Migrate the orders table., role: dba, needs: learn, scope: "db/**"}
                """).expect(0);
        project.runPlan("tasks: {id: other, prompt: Migrate the orders table., each: web/**}")
                .expect(0);

        assertThat(model.of("same").get(0).text())
                .contains(
                        "Mind the indexes.",
                        "Migrations are append-only.",
                        "# Remembered from earlier runs\n- Migrations lock")
                .doesNotContain("No inline styles.");
        assertThat(model.of("other.1").get(0).text())
                .contains("No inline styles.")
                .doesNotContain("Mind the indexes.", "append-only", "Migrations lock");
        assertThat(model.of("other.1").get(0).system())
                .contains("release (.claude/skills/release/SKILL.md): Use when: cutting a release")
                .doesNotContain("The long procedure.");
    }

    @Test
    void longOutputKeepsItsEndsAndTheRestCanBeSearched() {
        FakeModelServer model = project.init().serve();
        model.on("loud", call("bash", "command", "seq 200000"), FakeReply.from(request -> {
            Matcher file = Pattern.compile("/troupe/output/\\w+\\.txt").matcher(request.news());
            return call("grep", "pattern", "^123456$", "path", file.find() ? file.group() : "");
        }));

        project.runPlan("tasks: {id: loud, prompt: Go.}").expect(0);

        assertThat(model.of("loud").get(1).news())
                .startsWith("1\n2\n")
                .endsWith("200000")
                .hasSizeLessThanOrEqualTo(32_000);
        assertThat(model.of("loud").get(2).news()).endsWith(":123456:123456");
    }

    @Test
    void aLongTaskIsReducedForTheModelAndWholeInTheJournal() {
        FakeModelServer model = project.init(
                        "page.txt",
                        IntStream.range(0, 1200)
                                .mapToObj(n -> "line " + n + " says something of no great weight\n")
                                .collect(joining()))
                .serve("anthropic");
        model.on(
                "reader",
                request -> request.step() == 0
                        ? call("write", "path", "kept.txt", "content", "x")
                        : request.step() > 20
                                ? say("Done.")
                                : call("read", "path", "page.txt", "offset", request.step() * 60 - 59, "limit", 60));

        project.runPlan("tasks: {id: reader, prompt: Read it all.}", "--context-tokens", "9000")
                .expect(0);

        assertThat(model.of("reader")).allMatch(request -> request.tokens() <= 9000);
        assertThat(model.of("reader").get(21).text())
                .contains("Read it all.", "Files you have changed: kept.txt", "line 1199 ")
                .doesNotContain("line 7 ");
        assertThat(project.troupe("transcript", "latest", "reader").out()).contains("line 7 ", "From here on it sees");
    }

    @Test
    void aFileThatChangedSinceItWasReadIsNotOverwrittenUntilItIsReadAgain() {
        FakeModelServer model = project.init("a.txt", "one\n").serve();
        FakeReply read = call("read", "path", "a.txt");
        model.on(
                "stale",
                read,
                call("bash", "command", "echo two >> a.txt"),
                call("write", "path", "a.txt", "content", "lost\n"),
                read,
                call("edit", "path", "a.txt", "old", "two", "new", "2"),
                call("write", "path", "a.txt", "content", "1\n2\n"));

        Project.Result run = project.runPlan("tasks: {id: stale, prompt: Go.}").expect(0);

        assertThat(model.of("stale").get(3).news()).contains("changed since you read it");
        assertThat(project.landed(run, "a.txt")).isEqualTo("1\n2\n");
    }

    @Test
    void delegatesRunTogetherInOneSlotSeeTheirParentsFilesAndReturnOnlyReports() {
        CyclicBarrier both = new CyclicBarrier(2);
        FakeModelServer model = project.init().serve();
        model.on(
                "parent",
                call("write", "path", "draft.txt", "content", "draft-6001\n"),
                together(call("delegate", "prompt", "Read it."), call("delegate", "prompt", "Look.")));
        model.on(
                "parent/1",
                FakeReply.from(request -> RunTest.meet(both, call("bash", "command", "cat draft.txt; rm draft.txt"))),
                say("Found it."));
        model.on("parent/2", FakeReply.from(request -> RunTest.meet(both, call("give_up", "reason", "Too dark."))));

        Project.Result run = project.runPlan("tasks: {id: parent, prompt: Go.}", "--parallel", "1")
                .expect(0);

        assertThat(model.of("parent/1").get(1).news()).contains("draft-6001");
        assertThat(model.of("parent").get(2).news())
                .contains("Found it.", "did not finish", "Too dark.")
                .doesNotContain("draft-6001");
        assertThat(project.changed(run)).containsExactly("draft.txt");
    }

    @Test
    void aChatLandsEachTurnResumesAndResets() {
        FakeModelServer model = project.init().serve();
        model.on(
                "chat",
                call("write", "path", "a", "content", "a"),
                say("Wrote a."),
                call("write", "path", "b", "content", "b"),
                say("Wrote b."));

        Project.Result first = project.typing(
                        "My colour is teal. " + Project.KEY + "\r\n\n/memory\n/session\n/nonsense\n", false, "chat")
                .expect(0);
        Project.Result second = project.typing(
                        "Another.\n/reset\nHello.\n/exit\nNever read.\n", false, "chat", "--resume")
                .expect(0);

        assertThat(first.out()).startsWith("Wrote a.");
        assertThat(first.out()).contains("Files you have changed: a", "on the branch troupe/", "no command /nonsense");
        assertThat(second.out()).contains("Wrote b.");
        assertThat(model.of("chat").get(2).text()).contains("teal", "Another.").doesNotContain(Project.KEY);
        assertThat(model.of("chat").get(4).text()).contains("Hello.").doesNotContain("teal");
        assertThat(project.git(
                                "log",
                                "--format=%s",
                                "HEAD.." + project.troupe("status", "--json").text("branch"))
                        .lines())
                .containsExactly("chat: Wrote b", "chat: Wrote a");
    }

    @Test
    void aResetSaysWhereTheEditsOfAnUnfinishedTurnAreKept() {
        FakeModelServer model = project.init().serve();
        model.on("chat", call("write", "path", "draft", "content", "half"), call("give_up", "reason", "Stuck."));

        Project.Result chat =
                project.typing("/reset\nTry.\n/reset\n", false, "chat").expect(1);

        String ref =
                project.troupe("status", "--json").task("chat").path("work").asText();
        assertThat(chat.out().lines().filter(line -> line.startsWith("The next turn")))
                .containsExactly(
                        "The next turn starts a new conversation.",
                        "The next turn starts a new conversation. The edits of the last turn did not land, and it will not have them. They are kept in "
                                + ref + ".");
        assertThat(project.git("show", ref + ":draft")).isEqualTo("half");
    }

    @Test
    void aChatIsToldOfWhatTheUserCommittedToItsBranch() {
        FakeModelServer model = project.init().serve();
        model.on("chat", call("write", "path", "a", "content", "a"));
        project.typing("One.\nTwo.\n", false, "chat").expect(0);
        project.git("checkout", "-q", project.troupe("status", "--json").text("branch"));
        project.commit("by-hand.txt", "mine\n").git("checkout", "-q", "main");

        project.typing("Three.\n", false, "chat", "--resume").expect(0);

        assertThat(model.of("chat").get(2).news()).isEqualTo("Two.");
        assertThat(model.of("chat").get(3).news())
                .endsWith("# Files that changed since you last saw them\nby-hand.txt");
    }
}
