package dev.troupe.app.web;

import dev.troupe.app.service.JournalFilter;
import dev.troupe.app.view.RunView;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.BranchTip;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run's folded state, and a way to any event of its journal. Events themselves are not kept. Thread-safe. */
final class TrackedRun implements AutoCloseable {
    /** Ends a reading of the journal early, which its sink has no other way to do. */
    private static final class Enough extends RuntimeException {
        Enough() {
            super(null, null, false, false);
        }
    }

    private final RunFolder folder;
    private final JournalReader reader;
    private final EventIndex index = new EventIndex();
    private final AgentTimelines timelines = new AgentTimelines();
    private @Nullable RunState state;
    private String stamp = "";
    private boolean live;
    private boolean closed;

    TrackedRun(RunFolder folder) {
        this.folder = folder;
        this.reader = folder.reader();
    }

    /** The lock is looked at first: a run that ends meanwhile is then read with its end. */
    synchronized void catchUp() {
        live = folder.isLive();
        String now = live + " " + JournalReader.stamp(folder.journal());
        if (state == null || !now.equals(stamp)) {
            reading(() -> reader.read(state == null ? 0 : state.seq(), this::fold));
            stamp = now;
        }
    }

    private void fold(JournalEntry entry) {
        RunState next = RunState.fold(state, entry);
        state = next;
        index.add(entry);
        timelines.add(entry, next.activeMillis());
    }

    synchronized RunState state() {
        if (state == null) {
            throw new UserError("the journal of the run " + folder.id()
                    + " holds no event: its files were removed. Start a new run.");
        }
        return state;
    }

    synchronized boolean isLive() {
        return live;
    }

    synchronized RunView view(Map<String, BranchTip> branches) {
        return RunView.of(state(), live, branches);
    }

    /** How long processes have driven the run, up to this moment. */
    synchronized long millis() {
        RunState now = state();
        boolean running = now.status(live) == RunStatus.RUNNING;
        return now.activeMillis() + (running ? Math.max(0, System.currentTimeMillis() - now.time()) : 0);
    }

    /** Nothing is folded while the function runs. It must not keep what it is given. */
    synchronized <T> T withTimelines(Function<AgentTimelines, T> function) {
        return function.apply(timelines);
    }

    synchronized Map<String, Integer> kinds() {
        return index.counts();
    }

    /** The seqs below {@code before} of this agent and these kinds, highest first. */
    synchronized int[] select(JournalFilter filter, int before, int max) {
        return index.select(filter, before, max);
    }

    /** The events from {@code first} to {@code last}, as far as they have been folded. */
    synchronized List<JournalEntry> range(long first, long last) {
        List<JournalEntry> entries = new ArrayList<>();
        long end = Math.min(last, state().seq());
        if (first <= end) {
            try {
                reading(() -> reader.read(first - 1, entry -> {
                    entries.add(entry);
                    if (entry.seq() >= end) {
                        throw new Enough();
                    }
                }));
            } catch (Enough expected) {
                return entries;
            }
            throw new UserError("the journal of the run " + folder.id()
                    + " has lost events since it was read. Start troupe serve again.");
        }
        return entries;
    }

    synchronized List<JournalEntry> entriesOf(String agent) {
        List<JournalEntry> entries = new ArrayList<>();
        reading(() -> entries.addAll(reader.of(agent)));
        return entries;
    }

    /** A request may still hold a run that the cache has dropped. The reader then opens for it, and closes again. */
    private void reading(Runnable read) {
        try {
            read.run();
        } finally {
            if (closed) {
                reader.close();
            }
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        reader.close();
    }
}
