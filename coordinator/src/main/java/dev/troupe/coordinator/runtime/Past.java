package dev.troupe.coordinator.runtime;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.runtime.Bulletin;
import dev.troupe.coordinator.gate.Ledger;
import dev.troupe.state.Entry;
import dev.troupe.state.Journal;
import dev.troupe.state.JournalReader;
import dev.troupe.state.RunFolder;
import dev.troupe.state.run.RunState;
import org.jspecify.annotations.Nullable;

/**
 * All that a driver needs of a run's journal. A resume reads it before it holds the lock, to learn the run's settings,
 * and afterwards reads only what came since.
 */
public final class Past {
    private final Bulletin bulletin = new Bulletin();
    private final Ledger ledger = new Ledger();
    private @Nullable RunState state;

    Past() {}

    public static Past read(RunFolder run) {
        Past past = new Past();
        try (JournalReader reader = run.reader()) {
            past.state = RunState.replay(sink -> reader.read(0, sink.andThen(past::note)));
        }
        return past;
    }

    void accept(Entry entry) {
        state = RunState.fold(state, entry);
        note(entry);
    }

    private void note(Entry entry) {
        bulletin.accept(entry);
        ledger.accept(entry);
    }

    void catchUp(Journal journal) {
        journal.replayAfter(state == null ? 0 : state.seq(), this::accept);
    }

    public RunState state() {
        return requireNonNull(state);
    }

    Bulletin bulletin() {
        return bulletin;
    }

    Ledger ledger() {
        return ledger;
    }
}
