package dev.troupe.coordinator.cluster;

import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.runtime.Workshop;
import dev.troupe.coordinator.cluster.Message.Append;
import dev.troupe.coordinator.cluster.Message.Appended;
import dev.troupe.coordinator.cluster.Message.Entries;
import dev.troupe.coordinator.cluster.Message.FetchOutput;
import dev.troupe.coordinator.cluster.Message.Load;
import dev.troupe.coordinator.cluster.Message.Parcel;
import dev.troupe.coordinator.cluster.Message.Start;
import dev.troupe.state.AgentEvent.CommandFinished;
import dev.troupe.state.AgentEvent.ToolFinished;
import dev.troupe.state.Draft;
import dev.troupe.state.Entry;
import dev.troupe.state.Event;
import dev.troupe.state.EventLog;
import dev.troupe.state.JournalFailure;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The run's journal as one attempt of one agent sees it from a node. Files travel ahead of the events that name them. */
final class RemoteJournal implements EventLog {
    private final Start start;
    private final Link link;
    private final Parcels parcels;
    private final Mirror mirror;
    private final Workshop workshop;
    private final AtomicReference<@Nullable List<Entry>> fetched = new AtomicReference<>();

    RemoteJournal(Start start, Link link, Parcels parcels, Mirror mirror, Workshop workshop) {
        this.start = start;
        this.link = link;
        this.parcels = parcels;
        this.mirror = mirror;
        this.workshop = workshop;
    }

    /** Gets the agent's events and all files that they name, and keeps the events for its first {@link #load}. */
    AgentState prefetch() throws IOException {
        List<WireEntry> wire = link.call(new Load(start.agent(), start.attempt()), Entries.class)
                .entries();
        List<Entry> entries = wire.stream().map(WireEntry::entry).toList();
        AgentState state = AgentState.replay(start.agent(), entries);
        mirror.fetch(Stream.of(
                        state.assignment().base(),
                        state.beforeConflict(),
                        state.movedFrom(),
                        state.base(),
                        state.snapshot())
                .filter(Objects::nonNull)
                .toList());
        for (String name : LongOutput.namedIn(wire)) {
            if (link.call(new FetchOutput(name), Message.class) instanceof Parcel parcel) {
                LongOutput.receive(parcels, parcel, workshop, name);
            }
        }
        fetched.set(entries);
        return state;
    }

    @Override
    public CompletableFuture<List<Entry>> load(String agent) {
        List<Entry> first = fetched.getAndSet(null);
        return first != null
                ? CompletableFuture.completedFuture(first)
                : link.ask(new Load(agent, start.attempt()), Entries.class)
                        .thenApply(loaded ->
                                loaded.entries().stream().map(WireEntry::entry).toList());
    }

    @Override
    public CompletableFuture<List<Entry>> append(List<Draft> drafts) {
        List<WireEntry> events = drafts.stream()
                .map(draft -> WireEntry.of(new Entry(0, 0, draft.agent(), draft.event())))
                .toList();
        Optional<String> snapshot = snapshotIn(drafts);
        Set<String> outputs = LongOutput.namedIn(IntStream.range(0, drafts.size())
                .filter(i -> ranCommand(drafts.get(i).event()))
                .mapToObj(events::get)
                .toList());
        CompletableFuture<Append> request = snapshot.isEmpty() && outputs.isEmpty()
                ? CompletableFuture.completedFuture(new Append(start.agent(), start.attempt(), events, null, Map.of()))
                : workshop.workers().slowly(() -> withFiles(events, snapshot, outputs));
        return request.thenCompose(append -> link.ask(append, Appended.class))
                .thenApply(written -> IntStream.range(0, drafts.size())
                        .mapToObj(i -> new Entry(
                                written.firstSeq() + i,
                                written.time(),
                                start.agent(),
                                drafts.get(i).event()))
                        .toList());
    }

    private Append withFiles(List<WireEntry> events, Optional<String> snapshot, Set<String> names) throws IOException {
        Map<String, Parcel> outputs = new TreeMap<>();
        for (String name : names) {
            LongOutput.offer(parcels, workshop.run().output(), name).ifPresent(parcel -> outputs.put(name, parcel));
        }
        return new Append(
                start.agent(),
                start.attempt(),
                events,
                snapshot.isEmpty() ? null : mirror.pack(snapshot.get()),
                outputs);
    }

    private static boolean ranCommand(Event event) {
        return event instanceof CommandFinished
                || (event instanceof ToolFinished tool && tool.tool().equals("bash"));
    }

    /** An append follows one effect, and an effect makes one snapshot at most. */
    static Optional<String> snapshotIn(List<Draft> drafts) {
        return drafts.stream()
                .map(Draft::event)
                .flatMap(event -> Stream.ofNullable(
                        event instanceof ToolFinished tool
                                ? tool.snapshot()
                                : event instanceof CommandFinished command ? command.snapshot() : null))
                .findFirst();
    }

    @Override
    public void listen(Consumer<List<Entry>> committed, Consumer<JournalFailure> failed) {
        throw new UnsupportedOperationException("only the coordinator follows the journal");
    }
}
