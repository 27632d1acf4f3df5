package dev.troupe.state.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.state.journal.RunFolders;
import dev.troupe.support.text.UserError;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class BoundedQueryTest {
    private static final String ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) ";

    @TempDir
    static Path git;

    @Test
    void valuesAreLongsDoublesStringsOrNull() {
        assertThat(ask("select 1 as a, 1 << 40 as a, 0.5 as b, 'é🎭' as c, null as d, x'00ff' as e"))
                .isEqualTo(new QueryResult(
                        List.of("a", "a", "b", "c", "d", "e"),
                        List.of(Arrays.asList(1L, 1L << 40, 0.5, "é🎭", null, "00ff")),
                        false));
    }

    @Test
    void anEmptyAnswerHasItsColumns() {
        assertThat(ask("select id, status from tasks"))
                .isEqualTo(new QueryResult(List.of("id", "status"), List.of(), false));
    }

    @Test
    void rowsAreCutAtTheBound() {
        assertThat(ask(ENDLESS + "select i from n limit 1000").more()).isFalse();
        QueryResult cut = ask(ENDLESS + "select i from n");
        assertThat(cut.rows()).hasSize(1000);
        assertThat(cut.more()).isTrue();
    }

    @Test
    void aLargeAnswerIsCutBySize() {
        QueryResult cut = ask(ENDLESS + "select hex(zeroblob(50000)) from n");
        assertThat(cut.rows()).hasSize(BoundedQuery.MAX_ANSWER_CHARACTERS / 100_000);
        assertThat(cut.more()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-- nothing",
                "delete from notes",
                "drop view notes",
                "create temp table t (a)",
                "pragma query_only = off",
                "explain pragma soft_heap_limit = 1",
                "/* select */ begin",
                "with a as (select 1) delete from notes",
                "with a as (select 1) delete from _notes",
                "with a as (select 1) insert into _notes (run) select * from a returning run"
            })
    void onlyASelectIsAllowed(String query) {
        assertRefused(query, "only a SELECT");
    }

    @Test
    void noQueryMakesAFile() {
        Path copy = git.resolve("copy.db");
        for (String query : List.of(
                "vacuum into '%s'",
                "attach '%s' as other", "backup to %s", "select load_extension('%s')", "select writefile('%s', 1)")) {
            assertRefused(query.replace("%s", copy.toString()), "");
        }
        assertThat(copy).doesNotExist();
    }

    @Test
    void severalStatementsAreRefused() {
        assertRefused("select 1; select 2", "several statements");
        assertRefused("select ';' /* ' */; -- x\ndelete from notes", "several statements");
        assertRefused("select 1\0; select 2", "NUL");
    }

    @Test
    void semicolonsInTextCommentsAndAtTheEndAreFine() {
        assertThat(LiveRun.lines(ask("-- a;b\n SELECT 'it''s;' as \"a;b\", 2 as [c;d], 3 as `e;f` /* ; */ ;; -- end")))
                .containsExactly("it's;|2|3");
    }

    @Test
    void anUnknownColumnGetsTheRealOnes() {
        assertThatThrownBy(() -> ask("select nonsense from NOTES"))
                .hasMessageContainingAll("no such column: nonsense", "notes(run, seq,")
                .hasMessageNotContaining("tasks(");
    }

    @Test
    void anUnknownTableGetsTheRealOnes() {
        assertRefused("select * from nonsense", "file_changes(run,");
    }

    @Test
    void aSyntaxErrorSaysWhere() {
        assertRefused("select from runs", "the query failed: near \"from\": syntax error.");
    }

    @Test
    void aSlowQueryIsStopped() {
        SqlService hasty = new SqlService(new RunFolders(git), run -> null, Duration.ofMillis(100));
        assertThatThrownBy(() -> hasty.query(ENDLESS + "select count(*) from n", LiveRun.NO_FILES, 1))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("stopped after");
    }

    @Test
    void aValueIsBounded() {
        assertThat(ask("select length(randomblob(" + BoundedQuery.MAX_VALUE_BYTES + "))")
                        .rows())
                .hasSize(1);
        assertRefused("select randomblob(" + (BoundedQuery.MAX_VALUE_BYTES + 1) + ")", "substr()");
        assertRefused("select zeroblob(1000000000)", "substr()");
        assertRefused(
                "with recursive d(s) as (select 'x' union all select s || s from d) select max(s) from d", "substr()");
        assertRefused(ENDLESS + "select group_concat(i) from (select i from n limit 100000)", "substr()");
    }

    @Test
    void printfCannotExceedTheBoundOnAValue() {
        try {
            assertThat(LiveRun.lines(ask("select printf('%1000000000d', 1)"))).containsExactly("null");
        } catch (UserError e) {
            assertThat(e).hasMessageContaining("substr()");
        }
    }

    @Test
    void columnsAreBounded() {
        assertThat(ask("select 1" + ",1".repeat(BoundedQuery.MAX_COLUMNS - 1)).columns())
                .hasSize(BoundedQuery.MAX_COLUMNS);
        assertRefused("select 1" + ",1".repeat(BoundedQuery.MAX_COLUMNS), "columns");
    }

    @Test
    void aQueryThatExpandsHugelyIsRefused() {
        String doublings = IntStream.range(0, 6)
                .mapToObj(i -> ", t" + (i + 1) + "(v) as not materialized (select 0"
                        + (" + (select v from t" + i + ")").repeat(5) + ")")
                .collect(joining());
        assertRefused(
                "with t0(v) as not materialized (select random())" + doublings + " select v from t6", "too large");
    }

    @Test
    void theTextOfAQueryIsBounded() {
        String longest = "select 1" + " ".repeat(SelectCheck.MAX_CHARACTERS - 8);
        assertThat(ask(longest).rows()).hasSize(1);
        assertRefused(longest + " ", "Shorten");
    }

    private static void assertRefused(String query, String message) {
        assertThatThrownBy(() -> ask(query)).isInstanceOf(UserError.class).hasMessageContaining(message);
    }

    private static QueryResult ask(String query) {
        return new SqlService(new RunFolders(git)).query(query, LiveRun.NO_FILES, 1000);
    }
}
