package dev.troupe.state.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.state.event.JournalEntry;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

class JournalReadFailureTest {
    @Test
    void aFailedReadIsNotTakenForAFailedWrite(@TempDir Path folder) throws RocksDBException {
        Journals.write(folder, Journals.note("a", "One."), Journals.note("b", "Two."));
        try (Options options = RocksDbSetup.options();
                RocksDB db = RocksDB.open(options, folder.toString())) {
            db.delete(Codec.eventKey(1));
        }
        List<JournalFailure> failures = new CopyOnWriteArrayList<>();

        try (Journal journal = Journals.open(folder)) {
            journal.listen(entries -> {}, failures::add);
            CompletableFuture<List<JournalEntry>> written = journal.append(List.of(Journals.note("b", "Three.")));

            assertThatThrownBy(journal.load("a")::join)
                    .hasMessageContainingAll("could not be read", "event 1 is missing");
            assertThat(written.join()).hasSize(1);
            assertThat(failures).singleElement().matches(JournalFailure::wasReading);
        }
    }
}
