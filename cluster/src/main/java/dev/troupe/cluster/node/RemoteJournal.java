package dev.troupe.cluster.node;

import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.agent.tool.Tool;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.cluster.protocol.FileTransfer;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.Message;
import dev.troupe.cluster.protocol.Message.Append;
import dev.troupe.cluster.protocol.Message.Appended;
import dev.troupe.cluster.protocol.Message.Entries;
import dev.troupe.cluster.protocol.Message.FetchOutput;
import dev.troupe.cluster.protocol.Message.Load;
import dev.troupe.cluster.protocol.Message.OfferedFile;
import dev.troupe.cluster.protocol.Message.StartAgent;
import dev.troupe.cluster.protocol.OutputFiles;
import dev.troupe.cluster.protocol.SerializedEntry;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.EventLog;
import dev.troupe.state.journal.JournalFailure;
import dev.troupe.state.model.Lesson;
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

/**
 * The run's journal as one attempt of one agent sees it from a node. Files are transferred before the events that refer
 * to them.
 */
final class RemoteJournal implements EventLog {
    private final StartAgent start;
    private final Link link;
    private final FileTransfer fileTransfer;
    private final RepositoryMirror mirror;
    private final RunResources resources;
    private final AtomicReference<@Nullable List<JournalEntry>> fetched = new AtomicReference<>();

    RemoteJournal(
            StartAgent start, Link link, FileTransfer fileTransfer, RepositoryMirror mirror, RunResources resources) {
        this.start = start;
        this.link = link;
        this.fileTransfer = fileTransfer;
        this.mirror = mirror;
        this.resources = resources;
    }

    /** Gets the agent's events and all files that they name, and keeps the events for its first {@link #load}. */
    AgentState prefetch() throws IOException {
        List<SerializedEntry> serialized = link.call(new Load(start.agent(), start.attempt()), Entries.class)
                .entries();
        List<JournalEntry> entries =
                serialized.stream().map(SerializedEntry::entry).toList();
        AgentState state = AgentState.replay(start.agent(), entries);
        mirror.fetch(Stream.of(
                        state.assignment().base(),
                        state.beforeConflict(),
                        state.movedFrom(),
                        state.base(),
                        state.snapshot())
                .filter(Objects::nonNull)
                .toList());
        Lesson lesson = state.assignment().lesson();
        if (lesson != null) {
            mirror.fetch(lesson.commits());
        }
        for (String name : OutputFiles.namedIn(serialized)) {
            if (link.call(new FetchOutput(name), Message.class) instanceof OfferedFile offered) {
                OutputFiles.receive(fileTransfer, offered, resources, name);
            }
        }
        fetched.set(entries);
        return state;
    }

    @Override
    public CompletableFuture<List<JournalEntry>> load(String agent) {
        List<JournalEntry> first = fetched.getAndSet(null);
        return first != null
                ? CompletableFuture.completedFuture(first)
                : link.ask(new Load(agent, start.attempt()), Entries.class)
                        .thenApply(loaded -> loaded.entries().stream()
                                .map(SerializedEntry::entry)
                                .toList());
    }

    @Override
    public CompletableFuture<List<JournalEntry>> append(List<EventDraft> drafts) {
        List<SerializedEntry> events = drafts.stream()
                .map(draft -> SerializedEntry.of(new JournalEntry(0, 0, draft.agent(), draft.event())))
                .toList();
        Optional<String> snapshot = Append.snapshotIn(drafts);
        Set<String> outputs = OutputFiles.namedIn(IntStream.range(0, drafts.size())
                .filter(i -> ranCommand(drafts.get(i).event()))
                .mapToObj(events::get)
                .toList());
        CompletableFuture<Append> request = snapshot.isEmpty() && outputs.isEmpty()
                ? CompletableFuture.completedFuture(new Append(start.agent(), start.attempt(), events, null, Map.of()))
                : resources.workers().slowly(() -> withFiles(events, snapshot, outputs));
        return request.thenCompose(append -> link.ask(append, Appended.class))
                .thenApply(written -> IntStream.range(0, drafts.size())
                        .mapToObj(i -> new JournalEntry(
                                written.firstSeq() + i,
                                written.time(),
                                start.agent(),
                                drafts.get(i).event()))
                        .toList());
    }

    private Append withFiles(List<SerializedEntry> events, Optional<String> snapshot, Set<String> names)
            throws IOException {
        Map<String, OfferedFile> outputs = new TreeMap<>();
        for (String name : names) {
            OutputFiles.offer(fileTransfer, resources.run().output(), name)
                    .ifPresent(offered -> outputs.put(name, offered));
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
                || (event instanceof ToolFinished tool && Toolbox.hasTrait(tool.tool(), Tool.Trait.RUNS_COMMAND));
    }

    @Override
    public void listen(Consumer<List<JournalEntry>> committed, Consumer<JournalFailure> failed) {
        throw new UnsupportedOperationException("only the coordinator follows the journal");
    }
}
