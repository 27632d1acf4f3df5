package dev.troupe.state.journal;

import static dev.troupe.state.journal.Journals.note;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.JournalEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class JournalProcessTest {
    @TempDir
    Path folder;

    @Test
    void aJournalOpenHereIsHeldForAllHoweverItIsNamed() throws IOException {
        Path real = Files.createDirectory(folder.resolve("real")).resolve("journal");
        Path linked = Files.createSymbolicLink(folder.resolve("link"), real.getParent())
                .resolve("journal");
        assertThat(Journal.isHeld(real)).isFalse();
        try (Child other = Child.start(JournalProcess.class, real)) {
            try (Journal journal = Journals.open(linked)) {
                journal.appendNow(List.of(note("a", "one")));
                for (Path name : List.of(real, linked)) {
                    assertThat(Journal.isHeld(name)).isTrue();
                    assertThat(Journal.tryOpen(name)).isEmpty();
                    assertThat(Journals.read(name)).hasSize(1);
                }
                assertThat(other.ask("held")).isEqualTo("true");
                assertThat(other.ask("open")).isEqualTo("false");
            }
            assertThat(Journal.isHeld(real)).isFalse();
            assertThat(other.ask("held")).isEqualTo("false");
        }
    }

    @Test
    void aKilledWriterFreesItsLockAndLosesNothingAcknowledged() throws IOException {
        long acknowledged = 0;
        try (Child writer = Child.start(JournalProcess.class, folder)) {
            assertThat(writer.ask("open")).isEqualTo("true");
            assertThat(Journal.isHeld(folder)).isTrue();
            assertThat(Journal.tryOpen(folder)).isEmpty();
            writer.tell("flood");
            for (String line = writer.hear(); line != null; line = writer.hear()) {
                acknowledged = Long.parseLong(line);
                if (acknowledged == 300) {
                    writer.kill();
                }
            }
        }
        assertThat(Journal.isHeld(folder)).isFalse();
        List<JournalEntry> read = Journals.read(folder);
        assertThat((long) read.size()).isGreaterThanOrEqualTo(acknowledged);
        assertThat(read.size() % 3).as("batches of three are whole").isZero();
        try (Journal journal = Journals.open(folder)) {
            List<JournalEntry> replayed = new ArrayList<>();
            journal.replay(replayed::add);
            assertThat(replayed).isEqualTo(read);
        }
    }

    @Test
    void aReaderFollowsAWriterThroughAFlush() throws IOException {
        List<Long> seen = new ArrayList<>();
        Consumer<JournalEntry> sink = entry -> {
            assertThat(((NoteAdded) entry.event()).text()).startsWith(entry.seq() + " ");
            seen.add(entry.seq());
        };
        try (Child writer = Child.start(JournalProcess.class, folder);
                JournalReader reader = JournalReader.open(folder)) {
            writer.ask("open");
            writer.tell("write 200 200000");
            long seq = 0;
            while (seq < 200) {
                long written = JournalReader.lastSeqHint(folder);
                seq = reader.read(seq, sink);
                assertThat(seq).isGreaterThanOrEqualTo(written);
            }
        }
        assertThat(Journals.files(folder, ".sst")).isNotEmpty();
        assertThat(seen).isEqualTo(LongStream.rangeClosed(1, 200).boxed().toList());
    }

    @Test
    void afterAFailedWriteNothingMoreIsAccepted() throws IOException {
        // The library must be unpacked already: the child may write no file of over 512 kB.
        RocksDbSetup.options().close();
        List<String> smallFiles = List.of("bash", "-c", "ulimit -f 512 && exec \"$@\"", "bash");
        try (Child writer = Child.start(smallFiles, List.of(), JournalProcess.class, folder)) {
            writer.ask("open");
            assertThat(writer.ask("write 3 10")).isEqualTo("3");
            String failure = writer.ask("write 1 2000000");
            assertThat(failure).startsWith("failed: the journal could not be written");
            assertThat(writer.ask("write 1 10")).isEqualTo(failure);
        }
        Journals.write(folder, note("a", "after"));
        assertThat(Journals.read(folder)).extracting(JournalEntry::seq).containsExactly(1L, 2L, 3L, 4L);
    }
}
