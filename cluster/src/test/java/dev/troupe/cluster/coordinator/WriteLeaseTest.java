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
    private WriteLease lease;

    @BeforeEach
    void open(@TempDir Path folder) {
        journal = Journal.tryOpen(folder).orElseThrow();
        lease = new WriteLease("a", journal, gate);
        lease.place("north", 1).join();
    }

    @AfterEach
    void close() {
        journal.close();
    }

    @Test
    void aClosedAttemptBringsInNoFilesWritesNothingAndCallsNoModel() {
        lease.close().join();

        assertThatThrownBy(() -> lease.append(() -> files.completeAsync(() -> null), STEP))
                .hasMessageContaining("attempt 1 of a is over");
        assertThatThrownBy(() -> lease.admit(claim("a"))).hasMessageContaining("is over");
        assertThat(files).isNotDone();
        assertThat(steps()).isEmpty();
    }

    @Test
    void theNextAttemptWaitsForAWriteThatWasUnderWayWhenTheNodeWasLost() {
        CompletableFuture<List<JournalEntry>> write = lease.append(() -> files, STEP);
        CompletableFuture<?> closed = lease.close();
        assertThat(closed).isNotDone();

        files.complete(null);
        closed.join();

        assertThat(steps()).hasSize(1).isEqualTo(write.join());
    }

    @Test
    void aRevokedAttemptLosesEvenAWriteThatWasUnderWay() {
        CompletableFuture<List<JournalEntry>> write = lease.append(() -> files, STEP);
        lease.revoke();
        files.complete(null);

        assertThat(write).isCompletedExceptionally();
        assertThat(steps()).isEmpty();
    }

    @Test
    void aLostNodesReservationGoesBackToTheBudget() {
        assertThat(lease.admit(claim("a")).join()).isInstanceOf(ModelGate.Admitted.class);
        CompletableFuture<ModelGate.Admission> next = gate.admit(claim("b"));
        assertThat(next).isNotDone();

        lease.close().join();

        assertThat(next.join()).isInstanceOf(ModelGate.Admitted.class);
    }

    private List<JournalEntry> steps() {
        return journal.load("a").join().stream()
                .filter(entry -> entry.event() instanceof NoteAdded)
                .toList();
    }

    private static ModelGate.Claim claim(String agent) {
        return new ModelGate.Claim(agent, "m", 0, 4000, 1000, false);
    }
}
