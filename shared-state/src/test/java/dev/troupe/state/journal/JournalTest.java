package dev.troupe.state.journal;

import static dev.troupe.state.journal.Journals.note;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.UserError;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

@Timeout(60)
class JournalTest {
    @TempDir
    Path folder;

    @Test
    void manyThreadsGetDenseSeqsAndUnbrokenBatches() {
        List<JournalEntry> heard = new ArrayList<>();
        try (Journal journal = Journals.open(folder)) {
            journal.listen(heard::addAll, failure -> {});
            Journals.together(16, thread -> {
                for (int i = 0; i < 20; i++) {
                    List<JournalEntry> batch =
                            journal.appendNow(List.of(note("t" + thread, i + "a"), note("t" + thread, i + "b")));
                    assertThat(batch).extracting(JournalEntry::agent).containsOnly("t" + thread);
                    assertThat(batch.get(1).seq()).isEqualTo(batch.get(0).seq() + 1);
                }
                return thread;
            });
        }
        assertThat(heard.stream().map(JournalEntry::seq).toList())
                .isEqualTo(LongStream.rangeClosed(1, 640).boxed().toList());
        assertThat(Journals.read(folder)).isEqualTo(heard);
    }

    @Test
    void aBatchWithAnEventThatCannotBeStoredLeavesNothing() {
        ObjectNode unwritable = Json.object().putPOJO("thing", new Object());
        try (Journal journal = Journals.open(folder)) {
            List<EventDraft> batch =
                    List.of(note("a", "lost"), new EventDraft("a", new ToolStarted("c", "bash", unwritable)));
            assertThatThrownBy(() -> journal.appendNow(batch)).isInstanceOf(RuntimeException.class);
            assertThat(journal.appendNow(List.of(note("a", "kept"))).get(0).seq())
                    .isEqualTo(1);
        }
    }

    @ParameterizedTest
    @ValueSource(
            ints = {
                JournalStore.PAGE_EVENTS - 1,
                JournalStore.PAGE_EVENTS,
                JournalStore.PAGE_EVENTS + 1,
                3 * JournalStore.PAGE_EVENTS
            })
    void eventsWithAndWithoutLongTextsComeInOrderAcrossPages(int count) {
        EventDraft[] drafts = numbered(count);
        Journals.write(folder, drafts);
        assertThat(Journals.read(folder).stream().map(entry -> new EventDraft(entry.agent(), entry.event())))
                .containsExactly(drafts);
    }

    @ParameterizedTest
    @ValueSource(ints = {JournalStore.PAGE_EVENTS, JournalStore.PAGE_EVENTS + 1, JournalStore.PAGE_EVENTS + 2})
    void allBeforeAnUnreadableEventIsGivenAndItsPlaceIsNamed(int bad) throws RocksDBException {
        Journals.write(folder, numbered(3 * JournalStore.PAGE_EVENTS));
        try (Options options = RocksDbSetup.options();
                RocksDB db = RocksDB.open(options, folder.toString())) {
            db.put(Codec.eventKey(bad), "12345678{".getBytes(UTF_8));
        }
        List<JournalEntry> given = new ArrayList<>();
        try (JournalReader reader = JournalReader.open(folder)) {
            assertThatThrownBy(() -> reader.read(0, given::add)).hasMessageContaining("after event " + (bad - 1));
        }
        assertThat(given).hasSize(bad - 1);
    }

    private static EventDraft[] numbered(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> note("a", i + (i % 7 == 0 ? "y".repeat(Codec.BLOB_CHARACTERS) : "")))
                .toArray(EventDraft[]::new);
    }

    @Test
    void aReopenedJournalReplaysAndGoesOn() {
        Journals.write(folder, note("a", "one"), note("a", "two"));
        try (Journal journal = Journals.open(folder)) {
            List<JournalEntry> replayed = new ArrayList<>();
            journal.replay(replayed::add);
            assertThat(replayed).hasSize(2);
            assertThat(journal.appendNow(List.of(note("a", "three"))).get(0).seq())
                    .isEqualTo(3);
        }
        assertThat(JournalReader.lastSeqHint(folder)).isEqualTo(3);
    }

    @Test
    void anAgentsEntriesExcludeThoseOfAgentsWithLongerNames() {
        try (Journal journal = Journals.open(folder);
                JournalReader reader = JournalReader.open(folder)) {
            CompletableFuture<List<JournalEntry>> unawaited = journal.append(
                    List.of(note("a", "1"), note("a/1", "2"), note("ab", "3"), note(null, "4"), note("a", "5")));
            assertThat(journal.load("a").join()).extracting(JournalEntry::seq).containsExactly(1L, 5L);
            assertThat(unawaited).isCompleted();
            assertThat(reader.of("a")).extracting(JournalEntry::seq).containsExactly(1L, 5L);
        }
    }

    @Test
    void closingCommitsWhatIsQueuedAndRefusesMore() {
        Journal journal = Journals.open(folder);
        List<CompletableFuture<List<JournalEntry>>> queued = IntStream.range(0, 100)
                .mapToObj(i -> journal.append(List.of(note("a", "n" + i))))
                .toList();
        journal.close();
        journal.close();
        assertThat(queued).allMatch(future -> future.join().size() == 1);
        assertThatThrownBy(() -> journal.appendNow(List.of(note("a", "late")))).hasMessageContaining("closed");
        assertThat(Journals.read(folder)).hasSize(100);
    }

    @Test
    void listenersThatThrowFailTheJournalAndLeaveNobodyWaiting() {
        try (Journal journal = Journals.open(folder)) {
            journal.listen(
                    entries -> {
                        throw new StackOverflowError("deep");
                    },
                    failure -> {
                        throw new IllegalStateException();
                    });
            assertThatThrownBy(() -> journal.appendNow(List.of(note("a", "one"))))
                    .isInstanceOf(JournalFailure.class);
            assertThatThrownBy(() -> journal.appendNow(List.of(note("a", "two"))))
                    .hasMessageContaining("deep");
        }
    }

    @Test
    void manyOpeningsDoNotPileUpTables() {
        for (int i = 0; i < Journal.MAX_TABLES + 4; i++) {
            Journals.write(folder, note(null, "n" + i));
        }
        assertThat(Journals.files(folder, ".sst")).hasSizeLessThanOrEqualTo(Journal.MAX_TABLES);
        assertThat(Journals.read(folder)).hasSize(Journal.MAX_TABLES + 4);
    }

    @Test
    void aNewerFormatIsRefusedByName() throws RocksDBException {
        Journals.write(folder, note("a", "one"));
        Journals.setFormat(folder, Codec.FORMAT + 1);
        String named = "format version " + (Codec.FORMAT + 1);
        assertThatThrownBy(() -> Journals.open(folder))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(named);
        try (JournalReader reader = JournalReader.open(folder)) {
            assertThatThrownBy(() -> reader.read(0, entry -> {})).hasMessageContainingAll(named, "Upgrade");
            assertThatThrownBy(() -> reader.of("a")).hasMessageContaining(named);
        }
        assertThat(Journal.isHeld(folder)).isFalse();
    }
}
