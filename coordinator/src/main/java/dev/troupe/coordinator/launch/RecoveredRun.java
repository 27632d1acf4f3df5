package dev.troupe.coordinator.launch;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.coordinator.gate.SpendingLedger;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.RunState;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a driver needs from a run's journal. A resume reads the journal before it takes the lock, to learn the
 * run's settings, and afterwards reads only the entries that were added since.
 */
public final class RecoveredRun {
    private final JournalNoteFeed noteFeed = new JournalNoteFeed();
    private final SpendingLedger ledger = new SpendingLedger();
    private @Nullable RunState state;

    RecoveredRun() {}

    public static RecoveredRun read(RunFolder run) {
        RecoveredRun recovered = new RecoveredRun();
        try (JournalReader reader = run.reader()) {
            recovered.state = RunState.replay(sink -> reader.read(0, sink.andThen(recovered::note)));
        }
        return recovered;
    }

    void accept(JournalEntry entry) {
        state = RunState.fold(state, entry);
        note(entry);
    }

    private void note(JournalEntry entry) {
        noteFeed.accept(entry);
        ledger.accept(entry);
    }

    void catchUp(Journal journal) {
        journal.replayAfter(state == null ? 0 : state.seq(), this::accept);
    }

    public RunState state() {
        return requireNonNull(state);
    }

    JournalNoteFeed noteFeed() {
        return noteFeed;
    }

    SpendingLedger ledger() {
        return ledger;
    }
}
