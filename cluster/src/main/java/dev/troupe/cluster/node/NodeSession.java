package dev.troupe.cluster.node;

import dev.troupe.agent.runtime.BlockingExecutors;
import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.cluster.protocol.FileTransfer;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.Message;
import dev.troupe.cluster.protocol.Message.Begin;
import dev.troupe.cluster.protocol.Message.Halt;
import dev.troupe.cluster.protocol.Message.Heard;
import dev.troupe.cluster.protocol.Message.ReadPiece;
import dev.troupe.cluster.protocol.Message.Ready;
import dev.troupe.cluster.protocol.Message.Start;
import dev.troupe.cluster.protocol.Message.Stopped;
import dev.troupe.state.run.AgentIds;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.pekko.actor.typed.ActorSystem;

/** A run's stay on a node. It ends with its link: commands are killed, and nothing of it is left but git objects. */
final class NodeSession {
    private final String run;
    private final NodeEnvironment runEnvironment;
    private final NodeSlots slots;
    private final ActorSystem<?> system;
    private final Path folder;
    private final Link link = new Link(this::handle);
    private final FileTransfer fileTransfer;
    private final BlockingExecutors chores = new BlockingExecutors();
    private final JournalNoteFeed noteFeed = new JournalNoteFeed();
    private final Map<String, NodeAgentExecution> shifts = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> before;
    private final CompletableFuture<Void> ended;
    private volatile CompletableFuture<NodeRunResources> runResources =
            CompletableFuture.failedFuture(new Link.Closed());

    /** @param before completes when an earlier stay of this run has been cleared away */
    NodeSession(
            String run,
            NodeEnvironment runEnvironment,
            NodeSlots slots,
            ActorSystem<?> system,
            CompletableFuture<Void> before) {
        this.run = run;
        this.runEnvironment = runEnvironment;
        this.slots = slots;
        this.system = system;
        this.before = before;
        this.folder = runEnvironment
                .folder()
                .runs()
                .resolve(UUID.randomUUID().toString().substring(0, 8));
        this.fileTransfer = new FileTransfer(link, folder.resolve("parcels"));
        this.ended = link.closed().thenRunAsync(this::clear, task -> Threads.start("troupe-visit", task));
    }

    Link link() {
        return link;
    }

    CompletableFuture<Void> ended() {
        return ended;
    }

    private CompletableFuture<? extends Message> handle(Message message) {
        if (message instanceof Heard heard) {
            noteFeed.accept(heard.entry().entry());
        } else if (message instanceof Halt halt) {
            Optional.ofNullable(shifts.get(halt.agent()))
                    .filter(shift -> shift.attempt() == halt.attempt())
                    .ifPresent(NodeAgentExecution::halt);
        } else if (message instanceof Start start) {
            return start(start);
        } else if (message instanceof ReadPiece request) {
            return chores.quickly(() -> fileTransfer.read(request));
        } else {
            runResources = before.thenCompose(cleared -> chores.slowly(() -> open((Begin) message)));
            return runResources.thenApply(ready -> new Ready(slots.count(), ready.ownModel()));
        }
        return Link.DONE;
    }

    private NodeRunResources open(Begin runPolicy) throws IOException {
        try {
            NodeRunResources opened =
                    new NodeRunResources(runEnvironment, runPolicy, folder, link, fileTransfer, noteFeed);
            runEnvironment.log().accept("Serving the run " + run + ".");
            return opened;
        } catch (IOException | RuntimeException e) {
            runEnvironment.log().accept("Cannot serve the run " + run + ": " + Link.describe(e));
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Shift.stopped() has the outcome.
    private CompletableFuture<Stopped> start(Start start) {
        NodeAgentExecution shift = new NodeAgentExecution(start);
        NodeAgentExecution earlier = shifts.put(start.agent(), shift);
        NodeRunResources ready = runResources.join();
        // Two actors of one agent would share its worktree.
        (earlier == null ? Link.DONE : earlier.stopped())
                .thenRun(() -> shift.begin(
                        slots,
                        folder + " " + AgentIds.root(start.agent()),
                        chores,
                        system,
                        () -> ready.prepare(start)));
        shift.stopped().thenRun(() -> shifts.remove(start.agent(), shift));
        if (link.closed().isDone()) {
            shift.halt();
        }
        return shift.stopped().copy();
    }

    private void clear() {
        try {
            before.join();
            List.copyOf(shifts.values()).forEach(NodeAgentExecution::halt);
            shifts.values().forEach(shift -> shift.stopped().join());
            Optional<NodeRunResources> opened = runResources
                    .handle((ready, failure) -> Optional.ofNullable(ready))
                    .join();
            chores.close();
            try {
                if (opened.isPresent()) {
                    opened.get().close();
                }
            } finally {
                Folders.delete(folder);
            }
            opened.ifPresent(ready -> runEnvironment.log().accept("Done with the run " + run + "."));
        } catch (IOException | RuntimeException e) {
            runEnvironment.log().accept("Could not clear up after the run " + run + ": " + Link.describe(e));
        }
    }
}
