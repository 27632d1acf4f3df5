package dev.troupe.state.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.Samples;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.model.Reply;
import dev.troupe.support.text.UserError;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class PrivacyTest {
    private static final String SECRET = "marker-4471";

    @TempDir
    static Path git;

    private static SqlService sql;
    private static String run;

    @BeforeAll
    static void twoAgentsInTwoRuns() {
        RunFolders runs = new RunFolders(git);
        sql = new SqlService(runs);
        try (LiveRun earlier = new LiveRun(runs, "me");
                LiveRun now = new LiveRun(runs, "me", "other")) {
            run = now.folder.id();
            earlier.call("me", "bash", SECRET, SECRET, false);
            now.call("me", "read", "mine.txt", "my result", false)
                    .call("other", "bash", SECRET, SECRET, true)
                    .note("other", "a shared note");
            now.assign("me/1").call("me/1", "grep", SECRET, SECRET, false);
            now.add(
                    "other",
                    Samples.with(ModelReplied.class, "reply", Samples.with(Reply.class, "text", SECRET)),
                    Samples.with(ContextSummarised.class, "summary", SECRET, "memory", SECRET),
                    Samples.with(ModelFailed.class, "message", SECRET));
            for (String kind : List.of(
                    "agent.assigned",
                    "agent.reopened",
                    "agent.told",
                    "command.finished",
                    "context.masked",
                    "tool.started",
                    "approval.requested",
                    "delegation.asked",
                    "delegation.answered",
                    "plan.submitted",
                    "landing.returned")) {
                now.add("other", Samples.event(kind, SECRET, false));
            }
            now.add(null, Samples.event("verify.finished", SECRET, false));
            now.assign("other").add("other", Samples.with(AgentEnded.class, "report", "a shared report"));
        }
    }

    @Test
    void anAgentReadsItsOwnTurnsAndOnlyTheCountsOfOthers() {
        assertThat(
                        ask(
                                "select agent, tool, failed, arguments ->> 'path', result from tool_calls where run = current_run() and tool <> 'sample'"))
                .containsExactly("me|read|0|mine.txt|my result", "other|bash|1|null|null", "me/1|grep|0|null|null");
    }

    @Test
    void notesAndReportsAreShared() {
        assertThat(ask("select text from notes union all select report from tasks where id = 'other'"))
                .containsExactly("a shared note", "a shared report");
    }

    @Test
    void aPersonReadsEveryTurn() {
        assertThat(LiveRun.lines(sql.query(
                        "select count(*) from tool_calls where result = '" + SECRET + "'", LiveRun.NO_FILES, 9)))
                .containsExactly("3");
    }

    @Test
    void noTableOrViewShowsAnAgentAnothersTurns() {
        List<String> names = ask(
                "select 'main.' || name from sqlite_schema where type <> 'index' union all select 'temp.' || name from sqlite_temp_schema");
        List<String> refused = new ArrayList<>();
        for (String name : names) {
            try {
                assertThat(ask("select * from " + name).toString()).as(name).doesNotContain(SECRET, "prompt of other");
            } catch (UserError e) {
                refused.add(name);
            }
        }
        assertThat(refused).containsExactlyInAnyOrder("main._turns", "main.events", "main.tool_calls");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select count(*) from _turns",
                "select data from _turns not indexed",
                "select data from _turns indexed by sqlite_autoindex__turns_1",
                "select data from _turns where seq = 6 collate binary",
                "select 1 where ('a', 1, 'b', 'c') in _turns",
                "select 1 where 'a' in (select run from _turns)",
                "select max(run) from _turns",
                "select t.data from runs left join _turns t using (run)",
                "select t.data from _turns t full join runs using (run)",
                "with events as (select * from main.events) select data from events",
                "select data from sqlite_dbpage"
            })
    void theTableOfTurnsCannotBeOpenedByAnyPlan(String query) {
        assertThatThrownBy(() -> ask(query))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("The tables that you can read");
    }

    @Test
    void theFunctionBehindTheViewsGivesOnlyOwnTurns() {
        assertThat(ask("select distinct run = current_run(), agent from events where turn(run, seq) is not null"))
                .containsExactly("1|me");
    }

    private static List<String> ask(String query) {
        return LiveRun.lines(sql.queryAs(run, "me", query, LiveRun.NO_FILES, 1000));
    }
}
