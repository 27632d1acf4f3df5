package dev.troupe.state.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.journal.Child;
import dev.troupe.state.journal.Journals;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.memory.FileIds;
import dev.troupe.state.memory.Memories;
import dev.troupe.state.model.FileChange;
import dev.troupe.support.io.Folders;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocksdb.RocksDBException;

@Timeout(60)
class ProjectionTest {
    @TempDir
    Path scratch;

    private Path git;
    private RunFolders runs;
    private SqlService sql;

    @BeforeEach
    void create() {
        git = scratch.resolve("odd ?a=b#%20é");
        runs = new RunFolders(git);
        sql = new SqlService(runs);
    }

    @Test
    void projectedJournalsAreNotOpenedAgain() {
        RunFolder first = finished("one");
        for (int i = 0; i < 20; i++) {
            copy(first);
        }
        assertThat(ask("select count(distinct run) from notes")).containsExactly("21");
        assertThat(sql.journalReads()).isEqualTo(21);
        finished("two");
        assertThat(ask("select count(*) from runs")).containsExactly("22");
        assertThat(sql.journalReads()).isEqualTo(22);
    }

    @Test
    void aForkHasItsSourcesEventsUnderItsOwnId() {
        RunFolder source = finished("one");
        RunFolder fork = copy(source);
        assertThat(ask("select run from notes join runs using (run)"))
                .containsExactlyInAnyOrder(source.id(), fork.id());
    }

    @Test
    void aRunWhoseFolderIsGoneLeavesNoRow() {
        RunFolder run = finished("one");
        List<String> tables = ask("select name from sqlite_schema where type = 'table' and name <> '_memories'");
        Folders.delete(run.path());
        for (String table : tables) {
            assertThat(ask("select run from " + table + " where run <> ''"))
                    .as(table)
                    .isEmpty();
        }
    }

    @Test
    void aRunGoesFromRunningToInterruptedAndOn() {
        RunFolder folder;
        try (LiveRun run = new LiveRun(runs, "a")) {
            folder = run.folder;
            assertThat(ask("select status from runs")).containsExactly("running");
            assertThat(ask("select status from runs")).containsExactly("running");
            assertThat(sql.journalReads()).isEqualTo(1);
        }
        assertThat(ask("select status from runs")).containsExactly("interrupted");
        try (LiveRun run = new LiveRun(folder)) {
            run.note("a", "resumed").end();
        }
        assertThat(ask("select status, text from runs join notes using (run)")).containsExactly("succeeded|resumed");
    }

    @Test
    void agentsOfALiveRunEachSeeTheirLatestNoteWhileAnotherProcessQueries() throws IOException {
        try (LiveRun run = new LiveRun(runs, "a0", "a1", "a2", "a3");
                Child other = Child.start(Asking.class, git)) {
            assertThat(other.ask("select count(*) from tasks")).isEqualTo("[4]");
            for (int i = 0; i < 20; i++) {
                other.tell("select count(*) = max(seq) from events");
            }
            Journals.together(4, thread -> {
                for (int i = 1; i <= 10; i++) {
                    String agent = "a" + thread;
                    run.note(agent, "n").reply(agent);
                    String query =
                            "select count(*), steps from notes join tasks on id = agent where id = '" + agent + "'";
                    assertThat(LiveRun.lines(sql.queryAs(run.folder.id(), agent, query, LiveRun.NO_FILES, 9)))
                            .containsExactly(i + "|" + i);
                }
                return thread;
            });
            for (int i = 0; i < 20; i++) {
                assertThat(other.hear()).isEqualTo("[1]");
            }
            assertThat(other.ask("select count(*), sum(steps) from tasks")).isEqualTo("[4|40]");
        }
    }

    @Test
    void aKilledQueryLeavesNothingInTheTemporaryFolder() throws IOException {
        Path temporary = Files.createDirectory(scratch.resolve("tmp"));
        try (LiveRun run = new LiveRun(runs, "a");
                Child other = Child.start(List.of(), List.of("-Djava.io.tmpdir=" + temporary), Asking.class, git)) {
            assertThat(other.ask("select run from runs")).contains(run.folder.id());
        }
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aHintThatLagsAfterACrashHidesNothing() throws IOException {
        Path mark;
        byte[] lagging;
        try (LiveRun run = new LiveRun(runs, "a")) {
            ask("select 1");
            mark = run.folder.journal().resolve("HIGH-WATER");
            lagging = Files.readAllBytes(mark);
            run.note("a", "late");
        }
        Files.write(mark, lagging);
        assertThat(ask("select text from notes")).containsExactly("late");
        long reads = sql.journalReads();
        ask("select 1");
        assertThat(sql.journalReads()).isEqualTo(reads);
    }

    @Test
    void aTornRecordIsTakenBackAndItsJournalSettles() throws IOException {
        tornAfterItWasProjected();
        assertThat(ask("select text from notes")).containsExactly("kept");
        long reads = sql.journalReads();
        ask("select 1");
        assertThat(sql.journalReads()).isEqualTo(reads);
    }

    @Test
    void aTornRecordIsReplacedByTheOneThatTookItsSeq() throws IOException {
        try (LiveRun resumed = new LiveRun(tornAfterItWasProjected())) {
            resumed.note("a", "instead");
            assertThat(ask("select text from notes")).containsExactly("kept", "instead");
        }
    }

    @Test
    void unreadableJournalsAreReportedEachTimeAndTheOthersAnswer() throws IOException, RocksDBException {
        finished("good");
        RunFolder damaged = finished("damaged");
        RunFolder newer = finished("newer");
        Path table = Journals.files(damaged.journal(), ".sst").get(0);
        Files.move(table, scratch.resolve("backup"));
        Journals.setFormat(newer.journal(), 99);
        for (int i = 0; i < 2; i++) {
            assertThat(ask("select text from notes")).containsExactly("good");
            assertThat(sql.warnings())
                    .hasSize(2)
                    .anyMatch(warning -> warning.contains(damaged.id()) && warning.contains("damaged"))
                    .anyMatch(warning -> warning.contains(newer.id()) && warning.contains("version 99"));
            assertThat(sql.journalReads()).isEqualTo(3);
        }
        Files.move(scratch.resolve("backup"), table);
        assertThat(ask("select text from notes")).containsExactlyInAnyOrder("good", "damaged");
        assertThat(sql.warnings()).hasSize(1);
    }

    @Test
    void eventsThatMakeNoRunAreReported() {
        try (LiveRun run = new LiveRun(runs, "a")) {
            run.note("never-assigned", "text");
        }
        assertThat(ask("select count(*) from events")).containsExactly("0");
        assertThat(sql.warnings()).singleElement().asString().contains("never-assigned");
    }

    @Test
    void damagedMemoriesAreReportedAndRunsAnswer() throws IOException {
        finished("good");
        new Memories(runs).add("Fact.", Map.of(), null, null);
        Files.delete(Journals.files(runs.home().resolve("memory"), ".sst").get(0));
        assertThat(ask("select text from notes")).containsExactly("good");
        assertThat(sql.warnings()).singleElement().asString().contains("memories", "damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"deleted", "empty", "garbage", "truncated", "one page", "other version"})
    void aSpoiltFileIsRebuilt(String how) throws IOException, SQLException {
        try (LiveRun run = new LiveRun(runs, "a")) {
            run.note("a", "one");
            int page = Integer.parseInt(ask("select rootpage from sqlite_schema where name = '_notes'")
                    .get(0));
            Path file = Projection.of(runs).file();
            switch (how) {
                case "deleted" -> Files.delete(file);
                case "empty" -> Files.writeString(file, "");
                case "garbage" -> Files.writeString(file, "garbage ".repeat(1000));
                case "truncated" -> Journals.truncate(file, (int) Files.size(file) / 2);
                case "one page" -> Journals.overwrite(file, (page - 1) * 8192L);
                default -> {
                    try (ProjectionDatabase database = ProjectionDatabase.open(file)) {
                        database.script("delete from _notes; pragma user_version = 2");
                    }
                }
            }
            assertThat(ask("select text, id from notes, tasks")).containsExactly("one|a");
        }
    }

    @Test
    void aRunningQueryHoldsUpNeitherAnUpdateNorARebuild() {
        try (LiveRun run = new LiveRun(runs, "a")) {
            run.add("a", new NoteAdded("one", Map.of("x", "1"), false));
            FileIds meanwhile = paths -> {
                run.note("a", "two");
                assertThat(ask("select count(*) from notes")).containsExactly("2");
                Folders.delete(Projection.of(runs).file());
                assertThat(ask("select count(*) from notes")).containsExactly("2");
                return Map.of();
            };
            assertThat(LiveRun.lines(sql.query("select text, stale from notes", meanwhile, 9)))
                    .containsExactly("one|1");
            assertThat(ask("select count(*) from notes")).containsExactly("2");
        }
    }

    private RunFolder tornAfterItWasProjected() throws IOException {
        RunFolder folder;
        Path crashed = scratch.resolve("crashed");
        try (LiveRun run = new LiveRun(runs, "a")) {
            folder = run.note("a", "kept").note("a", "torn").folder;
            assertThat(ask("select text from notes")).containsExactly("kept", "torn");
            Folders.copy(folder.journal(), crashed);
        }
        Folders.delete(folder.journal());
        Files.move(crashed, folder.journal());
        Journals.truncate(Journals.files(folder.journal(), ".log").get(0), 5);
        return folder;
    }

    private RunFolder finished(String note) {
        try (LiveRun run = new LiveRun(runs, "a")) {
            return run.note("a", note)
                    .call("a", "read", "x", "text", false)
                    .add("a", new TaskLanded("commit", List.of(new FileChange(FileChange.Type.MODIFIED, "x", null))))
                    .end()
                    .folder;
        }
    }

    private RunFolder copy(RunFolder source) {
        RunFolder copy = runs.create();
        Folders.copy(source.path(), copy.path());
        return copy;
    }

    private List<String> ask(String query) {
        return LiveRun.lines(sql.query(query, LiveRun.NO_FILES, 100));
    }

    static final class Asking {
        private Asking() {}

        public static void main(String[] arguments) {
            SqlService sql = new SqlService(new RunFolders(Path.of(arguments[0])));
            new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .forEach(query -> System.out.println(LiveRun.lines(sql.query(query, LiveRun.NO_FILES, 100))));
        }
    }
}
