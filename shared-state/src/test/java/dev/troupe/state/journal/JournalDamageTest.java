package dev.troupe.state.journal;

import static dev.troupe.state.journal.Journals.note;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class JournalDamageTest {
    private static final int EVENTS = 400;

    /** A journal whose writer was killed: the first half is in a table, and the second in the log. */
    @TempDir
    static Path killed;

    @TempDir
    Path folder;

    @BeforeAll
    static void killAWriter() throws IOException {
        Journals.write(
                killed,
                IntStream.range(0, EVENTS / 2)
                        .mapToObj(i -> note("writer", Hashes.sha256(new byte[i])))
                        .toArray(EventDraft[]::new));
        try (Child writer = Child.start(JournalProcess.class, killed)) {
            writer.ask("open");
            assertThat(writer.ask("write " + EVENTS / 2 + " 300")).isEqualTo("" + EVENTS);
        }
    }

    @BeforeEach
    void copy() {
        Folders.copy(killed, folder);
    }

    @Test
    void aTruncatedLastRecordIsDropped() throws IOException {
        Journals.truncate(file(".log"), 7);
        assertSurvives(EVENTS - 1);
    }

    @Test
    void aReaderNeverRecoversBesideAWriter() throws IOException {
        Journals.overwrite(file(".log"), Files.size(file(".log")) - 9);
        assertThat(JournalLock.claim(folder)).isTrue();
        try {
            assertThatThrownBy(() -> Journals.read(folder)).hasMessageContaining("while another process writes it");
        } finally {
            JournalLock.release(folder);
        }
        assertSurvives(EVENTS - 1);
    }

    @Test
    void anOverwrittenLastRecordIsDropped() throws IOException {
        Journals.overwrite(file(".log"), Files.size(file(".log")) - 9);
        assertSurvives(EVENTS - 1);
    }

    @Test
    void garbageAfterTheLastRecordIsIgnored() throws IOException {
        byte[] garbage = new byte[100];
        new Random(1).nextBytes(garbage);
        Files.write(file(".log"), garbage, StandardOpenOption.APPEND);
        assertSurvives(EVENTS);
    }

    @Test
    void zerosAfterTheLastRecordAreIgnored() throws IOException {
        Files.write(file(".log"), new byte[4096], StandardOpenOption.APPEND);
        assertSurvives(EVENTS);
    }

    @Test
    void aLostHighWaterMarkLosesNoEvent() throws IOException {
        Files.delete(file("HIGH-WATER"));
        assertSurvives(EVENTS);
    }

    @Test
    void damageInTheMiddleOfTheLogIsReported() throws IOException {
        Journals.overwrite(file(".log"), Files.size(file(".log")) / 2);
        assertReported();
    }

    @Test
    void damageInTheMiddleOfATableIsReported() throws IOException {
        Journals.overwrite(file(".sst"), Files.size(file(".sst")) / 2);
        assertReported();
    }

    @Test
    void aDeletedLogIsReported() throws IOException {
        Files.delete(file(".log"));
        assertReported();
    }

    @Test
    void aDeletedTableIsReported() throws IOException {
        Files.delete(file(".sst"));
        assertReported();
    }

    @Test
    void aDeletedPointerToTheManifestIsReportedEvenWithNoMark() throws IOException {
        Files.delete(file("CURRENT"));
        Files.delete(file("HIGH-WATER"));
        assertReported();
    }

    @Test
    void aClosedJournalMayNotLoseEvenItsLastCommit() throws IOException {
        Path manifest;
        byte[] beforeClosing;
        try (Journal journal = Journals.open(folder)) {
            journal.appendNow(List.of(note("writer", "last")));
            manifest = folder.resolve(Files.readString(file("CURRENT")).strip());
            beforeClosing = Files.readAllBytes(manifest);
        }
        Files.write(manifest, beforeClosing);
        assertReported();
    }

    private void assertSurvives(int events) {
        assertThat(Journals.read(folder)).hasSize(events);
        Journals.write(folder, note("writer", "next"));
        assertThat(Journals.read(folder))
                .hasSize(events + 1)
                .last()
                .extracting(JournalEntry::event)
                .isEqualTo(note("writer", "next").event());
    }

    private void assertReported() throws IOException {
        Map<Path, String> before = contents();
        try (JournalReader reader = JournalReader.open(folder)) {
            List<Runnable> uses =
                    List.of(() -> Journals.read(folder), () -> reader.of("writer"), () -> Journals.open(folder));
            for (Runnable use : uses) {
                assertThatThrownBy(use::run)
                        .isInstanceOf(UserError.class)
                        .hasMessageContainingAll("damaged", folder.toString());
            }
        }
        assertThat(contents()).isEqualTo(before);
        assertThat(Journal.isHeld(folder)).isFalse();
    }

    private Path file(String ending) {
        List<Path> files = Journals.files(folder, ending);
        return files.get(files.size() - 1);
    }

    private Map<Path, String> contents() throws IOException {
        Map<Path, String> hashes = new TreeMap<>();
        for (Path file : Folders.list(folder)) {
            hashes.put(file, Hashes.sha256(Files.readAllBytes(file)));
        }
        return hashes;
    }
}
