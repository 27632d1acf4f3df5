package dev.troupe.app.service;

import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One run's journal, open for reading while another process may be writing it. */
public final class RunJournal implements AutoCloseable {
    /** How often a process that follows a live run looks for news. */
    public static final long POLL_MILLIS = 100;

    private final RunFolder run;
    private final JournalReader journal;

    RunJournal(RunFolder run) {
        this.run = run;
        this.journal = run.reader();
    }

    /** Gives the sink each entry after the given seq, and returns the last seq that was read. */
    public long read(long after, Consumer<JournalEntry> sink) {
        return journal.read(after, sink);
    }

    /** Reads like {@link #read}, and goes on reading until the run stops or no more is wanted. */
    public void follow(long after, Consumer<JournalEntry> sink, BooleanSupplier wantsMore) throws InterruptedException {
        long seq = after;
        while (true) {
            // The lock is checked before the read, so that the last events of a run that ends meanwhile are not missed.
            boolean more = wantsMore.getAsBoolean() && run.isLive();
            seq = read(seq, sink);
            if (!more) {
                return;
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    /** Returns one agent's entries. An agent that has not started is refused. */
    public List<JournalEntry> entriesOf(String agent) {
        List<JournalEntry> entries = journal.of(agent);
        if (entries.isEmpty()) {
            Set<String> known =
                    new TreeSet<>(RunState.read(run).agents().views().keySet());
            throw new UserError("no agent '" + Text.line(agent, 60) + "' has started in the run " + run.id() + "."
                    + (known.isEmpty() ? "" : " Its agents: " + Text.some(known, 20)));
        }
        return entries;
    }

    @Override
    public void close() {
        journal.close();
    }
}
