package dev.troupe.cluster.node;

import dev.troupe.agent.runtime.BlockingExecutors;
import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.cluster.protocol.FileTransfer;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.Message;
import dev.troupe.cluster.protocol.Message.AgentStopped;
import dev.troupe.cluster.protocol.Message.FeedEntry;
import dev.troupe.cluster.protocol.Message.OpenSession;
import dev.troupe.cluster.protocol.Message.ReadChunk;
import dev.troupe.cluster.protocol.Message.SessionOpened;
import dev.troupe.cluster.protocol.Message.StartAgent;
import dev.troupe.cluster.protocol.Message.StopAgent;
import dev.troupe.state.run.AgentIds;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Threads;
import dev.troupe.support.log.Unawaited;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.pekko.actor.typed.ActorSystem;

/**
 * One run's session on a node. It ends when its link closes. Its commands are then killed, and all that it stored is
 * deleted, except for the repository's mirror.
 */
final class NodeSession {
    private final String run;
    private final NodeEnvironment node;
    private final NodeSlots slots;
    private final ActorSystem<?> system;
    private final Path folder;
    private final Link link = new Link(this::handle);
    private final FileTransfer fileTransfer;
    private final BlockingExecutors executors = new BlockingExecutors();
    private final JournalNoteFeed noteFeed = new JournalNoteFeed();
    private final Map<String, NodeAgentExecution> executions = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> previousEnded;
    private final CompletableFuture<Void> ended;
    private volatile CompletableFuture<NodeRunResources> runResources =
            CompletableFuture.failedFuture(new Link.Closed());

    /** @param previousEnded completes when this run's previous session on this node has been cleaned up */
    NodeSession(
            String run,
            NodeEnvironment node,
            NodeSlots slots,
            ActorSystem<?> system,
            CompletableFuture<Void> previousEnded) {
        this.run = run;
        this.node = node;
        this.slots = slots;
        this.system = system;
        this.previousEnded = previousEnded;
        this.folder = node.folder().runs().resolve(UUID.randomUUID().toString().substring(0, 8));
        this.fileTransfer = new FileTransfer(link, folder.resolve("parcels"));
        this.ended = link.closed().thenRunAsync(this::cleanUp, task -> Threads.start("troupe-session", task));
    }

    Link link() {
        return link;
    }

    CompletableFuture<Void> ended() {
        return ended;
    }

    private CompletableFuture<? extends Message> handle(Message message) {
        if (message instanceof FeedEntry feed) {
            noteFeed.accept(feed.entry().entry());
        } else if (message instanceof StopAgent halt) {
            Optional.ofNullable(executions.get(halt.agent()))
                    .filter(execution -> execution.attempt() == halt.attempt())
                    .ifPresent(NodeAgentExecution::halt);
        } else if (message instanceof StartAgent start) {
            return start(start);
        } else if (message instanceof ReadChunk request) {
            return executors.quickly(() -> fileTransfer.read(request));
        } else {
            runResources = previousEnded.thenCompose(cleared -> executors.slowly(() -> open((OpenSession) message)));
            return runResources.thenApply(ready -> new SessionOpened(slots.count(), ready.ownModel()));
        }
        return Link.DONE;
    }

    private NodeRunResources open(OpenSession request) throws IOException {
        try {
            NodeRunResources opened = new NodeRunResources(node, request, folder, link, fileTransfer, noteFeed);
            node.log().accept("Serving the run " + run + ".");
            return opened;
        } catch (IOException | RuntimeException e) {
            node.log().accept("Cannot serve the run " + run + ": " + Link.describe(e));
            throw e;
        }
    }

    private CompletableFuture<AgentStopped> start(StartAgent start) {
        NodeAgentExecution execution = new NodeAgentExecution(start);
        NodeAgentExecution earlier = executions.put(start.agent(), execution);
        NodeRunResources ready = runResources.join();
        // Wait for the agent's earlier attempt to stop, because the two would share one worktree.
        Unawaited.logFailure(
                "Starting an agent",
                (earlier == null ? Link.DONE : earlier.stopped())
                        .thenRun(() -> execution.begin(
                                slots,
                                folder + " " + AgentIds.root(start.agent()),
                                executors,
                                system,
                                () -> ready.prepare(start))));
        Unawaited.logFailure(
                "Forgetting a stopped agent",
                execution.stopped().thenRun(() -> executions.remove(start.agent(), execution)));
        if (link.closed().isDone()) {
            execution.halt();
        }
        return execution.stopped().copy();
    }

    private void cleanUp() {
        try {
            previousEnded.join();
            List.copyOf(executions.values()).forEach(NodeAgentExecution::halt);
            executions.values().forEach(execution -> execution.stopped().join());
            Optional<NodeRunResources> opened = runResources
                    .handle((ready, failure) -> Optional.ofNullable(ready))
                    .join();
            executors.close();
            try {
                if (opened.isPresent()) {
                    opened.get().close();
                }
            } finally {
                Folders.delete(folder);
            }
            opened.ifPresent(ready -> node.log().accept("Done with the run " + run + "."));
        } catch (IOException | RuntimeException e) {
            Unawaited.log("Clearing up after the run " + run, e);
            node.log().accept("Could not clear up after the run " + run + ": " + Link.describe(e));
        }
    }
}
