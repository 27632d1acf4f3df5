package dev.troupe.app.web;

import static dev.troupe.agent.model.FakeReply.call;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.service.RunService;
import dev.troupe.app.web.AgentTimelines.Span;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Folders;
import dev.troupe.workspace.git.Repository;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadingTest extends ServedTest {
    @Test
    void aRunIsWhatTheCommandLinePrints() {
        generate(1, 1);
        generate(3, 2);

        assertThat((Object) api.get("/runs/latest").ok())
                .isEqualTo(project.troupe("status", "--json").json());
        assertThat((Object) api.get("/runs").ok())
                .isEqualTo(project.troupe("runs", "--json").json());
        assertThat((Object) api.get("/runs?offset=1&limit=1").ok().get(0))
                .isEqualTo(project.troupe("runs", "--json").json().get(1));
        assertThat((Object) api.get("/runs/latest/journal/5").ok())
                .isEqualTo(project.journal().get(4));
        assertThat(api.get("/runs/latest/journal/999").error(404)).contains("The last one is 40");
    }

    @Test
    void shardsFoldIntoTheirTaskWithWhatTheySpent() {
        generate(20, 2);
        JsonNode overview = api.get("/runs/latest/overview").ok();
        JsonNode top = api.get("/runs/latest/agents").ok().path("agents");
        JsonNode shards =
                api.get("/runs/latest/agents?parent=callers&offset=18").ok();

        assertThat(overview.at("/counts/done").asInt()).isEqualTo(20);
        assertThat(overview.at("/models/0/calls").asInt()).isEqualTo(40);
        assertThat(Served.column(top, "id")).containsExactly("callers");
        assertThat(top.at("/0/shards/done").asInt()).isEqualTo(20);
        assertThat(top.at("/0/usage/input_tokens").asLong())
                .isEqualTo(overview.at("/usage/input_tokens").asLong());
        assertThat(top.at("/0/spans")).as("sixteen shards at a time").hasSize(2);
        assertThat(Served.column(shards.path("agents"), "id")).containsExactly("callers.19", "callers.20");
        assertThat(Served.column(
                        api.get("/runs/latest/agents?search=s.2&status=done&order=tokens")
                                .ok()
                                .path("agents"),
                        "id"))
                .containsExactly("callers.2", "callers.20");
        assertThat(api.get("/runs/latest/agents?parent=caller").error(404)).contains("It has: callers");
    }

    @Test
    void theLastSpanTakesInThoseBeyondTheLimit() {
        List<Span> spans = LongStream.rangeClosed(0, AgentTree.MAX_SPANS)
                .mapToObj(at -> new Span(10 * at, 10 * at + 1))
                .toList();

        assertThat(AgentTree.merged(spans.subList(1, spans.size()))).isEqualTo(spans.subList(1, spans.size()));
        assertThat(AgentTree.merged(spans)).hasSize(AgentTree.MAX_SPANS).endsWith(new Span(630, 641));
    }

    @Test
    void aTranscriptGivesTheContextAtEachStepAndWhereItWasReduced() {
        generate(1, 4);
        JsonNode transcript = api.get("/runs/latest/transcript?agent=callers.1").ok();
        JsonNode third = transcript.at("/steps/2");

        assertThat(Served.column(transcript.path("steps"), "input_tokens"))
                .containsExactly("1000", "1500", "1000", "1500");
        assertThat(Served.column(transcript.path("steps"), "reduced"))
                .containsExactly("null", "null", "masked", "null");
        assertThat(Served.column(
                        api.get("/runs/latest/transcript?agent=callers.1&limit=1&offset=" + third.path("message"))
                                .ok()
                                .path("messages"),
                        "label"))
                .containsExactly("step 3");
        assertThat(api.get("/runs/latest/transcript").error(400)).contains("agent");
    }

    @Test
    void pagesOfTheJournalJoinUpUnderEveryFilter() {
        generate(20, 4);
        List<JsonNode> all = project.journal();

        assertThat(paged("")).isEqualTo(seqs(all, event -> true));
        assertThat(paged("kind=tool"))
                .isEqualTo(seqs(all, event -> event.path("kind").asText().startsWith("tool.")));
        assertThat(paged("agent=callers.2"))
                .isEqualTo(seqs(all, event -> event.path("agent").asText().equals("callers.2")));
        assertThat(paged("kind=tool.finished&search=WRITE(3,")).hasSize(20);
        assertThat(paged("search=error")).as("the name of a field").isEmpty();
        assertThat(api.get("/runs/latest/journal?kind=tol").error(400)).contains("tool.finished");
    }

    @Test
    void aSearchStopsAtItsLimitAndSaysWhereToGoOn() {
        generate(202, 24);
        long last = api.get("/runs/latest/overview").ok().path("seq").asLong();
        JsonNode first =
                api.get("/runs/latest/journal?search=" + GeneratedRun.RARE).ok();
        JsonNode second = api.get(
                        "/runs/latest/journal?search=" + GeneratedRun.RARE + "&before=" + first.path("before"))
                .ok();

        assertThat(first.path("events")).isEmpty();
        assertThat(first.path("before").asLong()).isEqualTo(last - JournalApi.MAX_SEARCHED_EVENTS + 1);
        assertThat(Served.column(second.path("events"), "agent")).containsExactly("callers.1");
        assertThat(second.path("before").isNull()).isTrue();
    }

    @Test
    void aStreamOfAStoppedRunGoesOnAfterTheLastIdAndEnds() {
        generate(30, 2);
        List<JsonNode> journal = project.journal();
        List<String> lines = api.events("2").body().toList();

        assertThat(lines.subList(0, 3)).containsExactly("id: 3", "data: " + journal.get(2), "");
        assertThat(lines).hasSize(3 * (journal.size() - 2));
        assertThat(api.events("9999").body()).isEmpty();
        assertThat(api.ask(api.request("/api/runs/latest/events").header("Last-Event-ID", "x"))
                        .error(400))
                .contains("Last-Event-ID");
    }

    @Test
    void streamsAreLimitedAndGiveTheirPlacesBack() throws InterruptedException {
        RunFolder run = generate(1, 1);
        List<HttpResponse<Stream<String>>> open;
        try (Journal held = Journal.tryOpen(run.journal()).orElseThrow()) {
            open = IntStream.range(0, EventStreams.MAX_STREAMS)
                    .mapToObj(number -> api.events("0"))
                    .toList();
            assertThat(api.get("/runs/latest/events").error(429)).contains("Close one");
        }

        assertThat(open).allSatisfy(stream -> assertThat(stream.body().toList()).contains("id: 12"));
        assertThat(api.events("0").statusCode()).isEqualTo(200);
    }

    @Test
    void onlySoManyRunsAreKeptAndOneThatWasDroppedStillReads() {
        try (RunCache cache =
                new RunCache(new RunService(Repository.find(project.repo, project.environment), List.of()))) {
            TrackedRun first = cache.track(generate(1, 1));
            for (int more = 0; more < RunCache.MAX_TRACKED_RUNS; more++) {
                cache.track(generate(1, 1));
            }

            assertThat(cache.trackedRuns()).isEqualTo(RunCache.MAX_TRACKED_RUNS);
            assertThat(first.range(2, 3)).hasSize(2);
            assertThat(cache.list(0, 100)).hasSize(RunCache.MAX_TRACKED_RUNS + 1);
        }
    }

    @Test
    void aRunWithoutItsJournalIsLeftOutAndSaysWhy() {
        String whole = generate(1, 1).id();
        Folders.delete(generate(1, 1).journal());

        assertThat(Served.column(api.get("/runs").ok(), "run")).containsExactly(whole);
        assertThat(api.get("/runs/latest").error(400)).contains("journal");
    }

    @Test
    void changesAreListedForTheRunOrOneAgentAndALongPatchIsCut() {
        project.runPlan("""
                tasks:
                  - {id: one, run: 'git show HEAD:README.md > "*.md"; rm README.md; echo other > a.md'}
                  - {id: two, run: seq 100000 > long.txt}
                  - {id: broken, run: 'echo half > half.txt; false'}
                """).expect(1);
        JsonNode renamed = api.get("/runs/latest/diff?path=*.md").ok();
        JsonNode cut = api.get("/runs/latest/diff?path=long.txt").ok();

        assertThat(Served.column(api.get("/runs/latest/changes").ok().path("files"), "path"))
                .containsExactly("*.md", "a.md", "long.txt");
        assertThat(Served.column(
                        api.get("/runs/latest/changes?agent=one&search=A.").ok().path("files"), "path"))
                .containsExactly("a.md");
        assertThat(api.get("/runs/latest/diff?agent=broken&path=half.txt")
                        .ok()
                        .path("patch")
                        .asText())
                .contains("+half");
        assertThat(renamed.path("patch").asText())
                .contains("rename from README.md")
                .doesNotContain("other");
        assertThat(cut.path("patch").asText()).hasSize(DiffApi.MAX_PATCH_BYTES);
        assertThat(cut.path("cut").asBoolean()).isTrue();
        assertThat(api.get("/runs/latest/diff?path=../x").error(404)).contains("has not changed");
    }

    @Test
    void notesAndMemoriesGoStaleWithTheirFiles() {
        model.on("look", call("note", "text", "It is small.", "files", List.of("README.md"), "remember", true));
        project.runPlan("tasks: {id: look, kind: investigate, prompt: Look.}").expect(0);
        assertThat(Served.column(api.get("/runs/latest/notes").ok().path("notes"), "stale"))
                .containsExactly("false");

        project.put("README.md", "Changed.\n");

        assertThat(Served.column(api.get("/runs/latest/notes").ok().path("notes"), "stale"))
                .containsExactly("true");
        assertThat(Served.column(api.get("/memories").ok().path("memories"), "stale"))
                .containsExactly("true");
    }

    @Test
    void sqlReadsSoManyRowsAndWritesNothing() {
        String count =
                "with recursive n(i) as (select 1 union all select i + 1 from n where i < %d) select i, null from n";

        assertThat(api.post("/sql", "query", count.formatted(KnowledgeApi.MAX_ROWS))
                        .ok()
                        .path("more")
                        .asBoolean())
                .isFalse();
        assertThat(api.post("/sql", "query", count.formatted(KnowledgeApi.MAX_ROWS + 1))
                        .ok()
                        .path("more")
                        .asBoolean())
                .isTrue();
        api.post("/sql", "query", "delete from runs").error(400);
        assertThat(api.get("/sql").ok().path("schema").asText()).contains("tool_calls");
    }

    private List<Long> paged(String filter) {
        List<Long> seqs = new ArrayList<>();
        String before = "";
        do {
            JsonNode page = api.get("/runs/latest/journal?limit=20&before=" + before + "&" + filter)
                    .ok();
            page.path("events").forEach(event -> seqs.add(0, event.path("seq").asLong()));
            before = page.path("before").asText();
        } while (!before.equals("null"));
        return seqs;
    }

    private static List<Long> seqs(List<JsonNode> events, Predicate<JsonNode> wanted) {
        return events.stream()
                .filter(wanted)
                .map(event -> event.path("seq").asLong())
                .toList();
    }
}
