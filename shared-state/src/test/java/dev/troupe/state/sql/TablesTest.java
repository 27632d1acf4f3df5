package dev.troupe.state.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.DelegationAnswered;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.LandingStaged;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.event.RunEvent.TaskSharded;
import dev.troupe.state.event.Samples;
import dev.troupe.state.journal.Journals;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.memory.FileIds;
import dev.troupe.state.memory.Memories;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.UserError;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class TablesTest {
    @TempDir
    Path git;

    private RunFolders runs;
    private LiveRun run;

    @BeforeEach
    void start() {
        runs = new RunFolders(git);
        run = new LiveRun(runs, "b", "a");
    }

    @AfterEach
    void stop() {
        run.close();
    }

    @Test
    void theSchemaListsTheRealColumnsAndItsExamplesRun() {
        List<String> tables = ask("select name from sqlite_schema where type = 'view'");
        assertThat(tables)
                .containsExactlyInAnyOrder(
                        "runs", "tasks", "events", "notes", "memories", "model_calls", "tool_calls", "file_changes");
        for (String table : tables) {
            List<String> columns = new SqlService(runs)
                    .query("select * from " + table, LiveRun.NO_FILES, 1)
                    .columns();
            assertThat(SqlService.schema()).contains("  " + table + "(" + String.join(", ", columns) + ")\n");
        }
        assertThat(SqlService.schema().lines().filter(line -> line.startsWith("  select")))
                .isNotEmpty()
                .allSatisfy(this::ask);
    }

    @Test
    void aRunHasItsGoalStatusAndUsage() {
        run.reply("a").reply("b").end();
        assertThat(
                        ask(
                                "select run = current_run(), status, mode, goal, base, tip, verified, input_tokens, cached_tokens, output_tokens, cost_usd from runs"))
                .containsExactly("1|succeeded|run|the goal|base|null|null|200|120|20|1.0");
    }

    @Test
    void timesAreThoseOfTheJournalInUtc() {
        assertThat(ask("select time from events").stream()
                        .map(time -> Instant.parse(time).toEpochMilli()))
                .containsExactlyElementsOf(Journals.read(run.folder.journal()).stream()
                        .map(JournalEntry::time)
                        .toList());
    }

    @Test
    void tasksKeepPlanOrderAsTheyChange() {
        assertThat(ask("select id, status from tasks")).containsExactly("b|running", "a|running");
        run.reply("b")
                .add(
                        "b",
                        Samples.with(
                                AgentEnded.class,
                                "status",
                                TaskStatus.LIMIT,
                                "limit",
                                "steps",
                                "reason",
                                "Out.",
                                "report",
                                "Half."));
        assertThat(ask("select id, status, limit_hit, reason, steps, input_tokens, report from tasks"))
                .containsExactly("b|limit|steps|Out.|1|100|Half.", "a|running|null|null|0|0|");
    }

    @Test
    void shardsTakeTheirParentsPlace() {
        ask("select 1");
        TaskSharded.Shard shard = Samples.with(TaskSharded.Shard.class);
        run.add("b", Samples.with(TaskSharded.class, "shards", List.of(shard, shard), "waits", List.of()));
        assertThat(ask("select id from tasks")).containsExactly("b.1", "b.2", "a");
    }

    @Test
    void modelCallsIncludeSummariesAndFailures() {
        run.reply("a")
                .add(
                        "a",
                        Samples.with(ContextSummarised.class, "usage", new Usage(5, 0, 0, 1, null)),
                        Samples.with(ModelFailed.class));
        assertThat(ask("select agent, purpose, outcome, input_tokens, cost_usd from model_calls"))
                .containsExactly("a|step|complete|100|0.5", "a|summary|complete|5|null", "a|null|failed|0|0.0");
    }

    @Test
    void eachToolCallIsPairedWithItsOwnResult() {
        ToolCall cutOff = new ToolCall("c1", "bash", Json.object(), null);
        ToolCall delegate = new ToolCall("c2", "delegate", Json.object().put("path", "p"), null);
        run.reply("a", cutOff, delegate)
                .add("a", Samples.with(DelegationAnswered.class, "call", "c2", "text", "found", "error", false));
        run.assign("a").call("a", "read", "x.txt", "no such file", true).call("b", "read", "y.txt", "text", false);
        assertThat(ask("select agent, tool, failed, arguments ->> 'path', result from tool_calls"))
                .containsExactly(
                        "a|bash|null|null|null",
                        "a|delegate|0|p|found",
                        "a|read|1|x.txt|no such file",
                        "b|read|0|y.txt|text");
    }

    @Test
    void fileChangesAreWhatLanded() {
        List<FileChange> moved = List.of(new FileChange(FileChange.Type.RENAMED, "new", "old"));
        run.add("b", Samples.with(LandingStaged.class))
                .add("a", Samples.with(TaskLanded.class, "commit", "c0", "changes", moved));
        assertThat(ask("select task, path, change, old_path, commit_id from file_changes"))
                .containsExactly("a|new|renamed|old|c0");
    }

    @Test
    void staleIsJudgedInABatchAndOnlyWhenRead() {
        run.add(
                        "a",
                        new NoteAdded("same", Map.of("x", "1"), false),
                        new NoteAdded("changed", Map.of("x", "1", "y", "1"), false),
                        new NoteAdded("gone", Map.of("z", "1"), false))
                .note("a", "plain");
        assertThat(ask("select files from notes order by text"))
                .containsExactly("[\"x\",\"y\"]", "[\"z\"]", "[]", "[\"x\"]");
        List<Collection<String>> asked = new ArrayList<>();
        FileIds files = paths -> {
            asked.add(paths);
            return Map.of("x", "1", "y", "2");
        };
        assertThat(LiveRun.lines(new SqlService(runs)
                        .query("select text, stale, file_id(run, '../other') from notes", files, 9)))
                .containsExactly("same|0|", "changed|1|", "gone|1|", "plain|0|");
        assertThat(asked).containsExactly(List.of("x", "y", "z"));
    }

    @Test
    void aFailureToJudgeFilesReachesTheCaller() {
        run.add("a", new NoteAdded("text", Map.of("x", "1"), false));
        FileIds broken = paths -> {
            throw new UserError("git is missing.");
        };
        assertThatThrownBy(() -> new SqlService(runs).query("select stale from notes", broken, 9))
                .hasMessage("git is missing.");
    }

    @Test
    void memoriesFollowTheirJournal() {
        Memories memories = new Memories(runs);
        long id = memories.add("Fact.", Map.of("x", "1"), "dba", "r1");
        assertThat(LiveRun.lines(new SqlService(runs)
                        .query("select id, text, role, source_run, stale from memories", paths -> Map.of("x", "2"), 9)))
                .containsExactly(id + "|Fact.|dba|r1|1");
        memories.forget(id);
        assertThat(ask("select id from memories")).isEmpty();
    }

    @Test
    void longOutputKeepsItsHeadAndTail() {
        String fits = "x".repeat(ValueClipping.STRING_CHARACTERS);
        run.call("a", "bash", "p", fits, false).call("a", "bash", "p", "head" + fits.repeat(30) + "tail", false);
        List<String> results = ask("select result from tool_calls");
        assertThat(results.get(0)).isEqualTo(fits);
        assertThat(results.get(1))
                .startsWith("head")
                .endsWith("tail")
                .contains("left out")
                .hasSizeLessThan(fits.length() + 50);
    }

    @Test
    void hugeAndOddEventsStayReadable() {
        List<FileChange> many = IntStream.range(0, 5000)
                .mapToObj(i -> new FileChange(FileChange.Type.ADDED, "池".repeat(50) + i, null))
                .toList();
        run.add("a", Samples.with(TaskLanded.class, "changes", many))
                .note("a", "池".repeat(500_000))
                .call("a", "t", "\0\ud83d", "🎭\ud83d", false);
        assertThat(ask("select distinct json_valid(data) from events")).containsExactly("1");
        assertThat(ask("select count(*) from file_changes")).containsExactly("5000");
        assertThat(ask("select count(*) from events where data ->> 'clipped'")).containsExactly("1");
        assertThat(ask("select text from notes order by 1").get(0))
                .hasSizeBetween(ValueClipping.PROSE_CHARACTERS, ValueClipping.PROSE_CHARACTERS + 50);
        assertThat(ask("select result, arguments from tool_calls").get(0)).startsWith("🎭");
    }

    private List<String> ask(String query) {
        SqlService sql = new SqlService(runs);
        QueryResult rows = sql.query(query, LiveRun.NO_FILES, 100);
        assertThat(sql.warnings()).isEmpty();
        return LiveRun.lines(rows);
    }
}
