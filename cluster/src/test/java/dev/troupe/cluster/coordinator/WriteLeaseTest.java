package dev.troupe.cluster.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.gate.AdmissionControl;
import dev.troupe.coordinator.gate.RunGate;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.Journal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteLeaseTest {
    private static final List<EventDraft> STEP =
            List.of(new EventDraft("a", new NoteAdded("A step.", Map.of(), false)));

    private final ModelGate gate = new RunGate(new AdmissionControl(
            Settings.defaults().with(Option.MAX_TOKENS, "6000"),
            model -> new ModelInfo(0, 1000, null),
            model -> false,
            new Random(1)));
    private final CompletableFuture<Void> files = new CompletableFuture<>();
    private Journal journal;
    private WriteLease attempt;

    @BeforeEach
    void open(@TempDir Path folder) {
        journal = Journal.tryOpen(folder).orElseThrow();
        attempt = new WriteLease("a", 1, journal, gate);
    }

    @AfterEach
    void close() {
        journal.close();
    }

    @Test
    void aClosedAttemptBringsInNoFilesWritesNothingAndCallsNoModel() {
        attempt.close().join();

        assertThatThrownBy(() -> attempt.append(() -> files.completeAsync(() -> null), STEP))
                .hasMessageContaining("attempt 1 of a is over");
        assertThatThrownBy(() -> attempt.admit(claim("a"))).hasMessageContaining("is over");
        assertThat(files).isNotDone();
        assertThat(journal.load("a").join()).isEmpty();
    }

    @Test
    void theNextAttemptWaitsForAWriteThatWasUnderWayWhenTheNodeWasLost() {
        CompletableFuture<List<JournalEntry>> write = attempt.append(() -> files, STEP);
        CompletableFuture<?> closed = attempt.close();
        assertThat(closed).isNotDone();

        files.complete(null);
        closed.join();

        assertThat(journal.load("a").join()).hasSize(1).isEqualTo(write.join());
    }

    @Test
    void aRevokedAttemptLosesEvenAWriteThatWasUnderWay() {
        CompletableFuture<List<JournalEntry>> write = attempt.append(() -> files, STEP);
        attempt.revoke();
        files.complete(null);

        assertThat(write).isCompletedExceptionally();
        assertThat(journal.load("a").join()).isEmpty();
    }

    @Test
    void aLostNodesReservationGoesBackToTheBudget() {
        assertThat(attempt.admit(claim("a")).join()).isInstanceOf(ModelGate.Admitted.class);
        CompletableFuture<ModelGate.Admission> next = gate.admit(claim("b"));
        assertThat(next).isNotDone();

        attempt.close().join();

        assertThat(next.join()).isInstanceOf(ModelGate.Admitted.class);
    }

    private static ModelGate.Claim claim(String agent) {
        return new ModelGate.Claim(agent, "m", 0, 4000, 1000);
    }
}
