package dev.troupe.app.web;

import dev.troupe.app.service.HandoverState;
import dev.troupe.app.service.JournalFilter;
import dev.troupe.app.service.RunService;
import dev.troupe.app.view.RunView;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.CommandLogs;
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

/** Holds one run's state, and reads any of its events from disk on demand. It is thread-safe. */
final class TrackedRun implements AutoCloseable {
    /** A sink throws this to stop reading the journal early, as it has no other way to do so. */
    private static final class StopReading extends RuntimeException {
        StopReading() {
            super(null, null, false, false);
        }
    }

    private final RunFolder folder;
    private final RunService service;
    private final JournalReader reader;
    private final EventIndex index = new EventIndex();
    private final AgentTimelines timelines = new AgentTimelines();
    private final HandoverState handover;
    private @Nullable RunState state;
    private String stamp = "";
    private boolean live;
    private boolean closed;

    TrackedRun(RunFolder folder, RunService service) {
        this.folder = folder;
        this.service = service;
        this.reader = folder.reader();
        this.handover = new HandoverState(folder.id());
    }

    /** The lock is checked before the journal is read, so a run that ends meanwhile is not shown as interrupted. */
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
        handover.apply(entry.event());
        timelines.add(next, entry);
    }

    synchronized RunState state() {
        if (state == null) {
            throw new UserError("the journal of the run " + folder.id()
                    + " holds no event: its files were removed. Start a new run.");
        }
        return state;
    }

    CommandLogs logs() {
        return new CommandLogs(folder.logs());
    }

    HandoverState handover() {
        return handover;
    }

    synchronized boolean isLive() {
        return live;
    }

    synchronized RunView view(Map<String, BranchTip> branches) {
        return service.withNetChanges(RunView.of(state(), live, branches));
    }

    /** Returns for how long processes have driven the run, up to this moment. */
    synchronized long millis() {
        RunState now = state();
        boolean running = now.status(live) == RunStatus.RUNNING;
        return now.activeMillis() + (running ? Math.max(0, System.currentTimeMillis() - now.time()) : 0);
    }

    /** No event is added while the function runs. The function must not keep the timelines after it returns. */
    synchronized <T> T withTimelines(Function<AgentTimelines, T> function) {
        return function.apply(timelines);
    }

    synchronized Map<String, Integer> kinds() {
        return index.counts();
    }

    /** Returns up to {@code max} seqs below {@code before} whose events pass the filter, highest first. */
    synchronized int[] select(JournalFilter filter, int before, int max) {
        return select(new EventIndex.Filter(filter, null, false), before, max);
    }

    synchronized int[] select(EventIndex.Filter filter, int before, int max) {
        return index.select(filter, before, max);
    }

    /** Returns the events from {@code first} to {@code last}, but none that came after the last {@link #catchUp}. */
    synchronized List<JournalEntry> range(long first, long last) {
        List<JournalEntry> entries = new ArrayList<>();
        long end = Math.min(last, state().seq());
        if (first <= end) {
            try {
                reading(() -> reader.read(first - 1, entry -> {
                    entries.add(entry);
                    if (entry.seq() >= end) {
                        throw new StopReading();
                    }
                }));
            } catch (StopReading expected) {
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

    /**
     * A request may still hold a run that the cache has closed. The reader then opens for that request and closes
     * again.
     */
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
