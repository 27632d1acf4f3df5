package dev.troupe.cluster.coordinator;

import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.agent.runtime.Throwables;
import dev.troupe.cluster.membership.ClusterSystem;
import dev.troupe.cluster.protocol.FileTransfer;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.LinkActor;
import dev.troupe.cluster.protocol.Message;
import dev.troupe.cluster.protocol.Message.AdmissionResult;
import dev.troupe.cluster.protocol.Message.Admit;
import dev.troupe.cluster.protocol.Message.AgentStopped;
import dev.troupe.cluster.protocol.Message.Append;
import dev.troupe.cluster.protocol.Message.Appended;
import dev.troupe.cluster.protocol.Message.CallTool;
import dev.troupe.cluster.protocol.Message.Done;
import dev.troupe.cluster.protocol.Message.Entries;
import dev.troupe.cluster.protocol.Message.FeedEntry;
import dev.troupe.cluster.protocol.Message.FetchCopies;
import dev.troupe.cluster.protocol.Message.FetchObjects;
import dev.troupe.cluster.protocol.Message.FetchOutput;
import dev.troupe.cluster.protocol.Message.Load;
import dev.troupe.cluster.protocol.Message.OfferedFile;
import dev.troupe.cluster.protocol.Message.OpenSession;
import dev.troupe.cluster.protocol.Message.Query;
import dev.troupe.cluster.protocol.Message.QueryRows;
import dev.troupe.cluster.protocol.Message.ReadChunk;
import dev.troupe.cluster.protocol.Message.Recall;
import dev.troupe.cluster.protocol.Message.Recalled;
import dev.troupe.cluster.protocol.Message.Remember;
import dev.troupe.cluster.protocol.Message.SessionOpened;
import dev.troupe.cluster.protocol.Message.Settle;
import dev.troupe.cluster.protocol.Message.StartAgent;
import dev.troupe.cluster.protocol.Message.ToolResult;
import dev.troupe.cluster.protocol.OutputFiles;
import dev.troupe.cluster.protocol.SerializedEntry;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.runtime.CoordinatorServices;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.NodeJoined;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Records;
import dev.troupe.support.log.Unawaited;
import dev.troupe.workspace.git.Refs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;

/** The coordinator's connection to one node. It starts agents there, and answers the requests that they send. */
final class NodeConnection {
    private record RunningAgent(WriteLease lease, String ref) {}

    private final CoordinatorServices services;
    private final RepositoryServer repositoryServer;
    private final RunResources resources;
    private final Link link = new Link(this::handle);
    private final FileTransfer fileTransfer;
    private final Map<String, RunningAgent> runningAgents = new ConcurrentHashMap<>();
    private volatile String name = "";
    private volatile int slots;
    private boolean dismissed;

    NodeConnection(CoordinatorServices services, RepositoryServer repositoryServer) {
        this.services = services;
        this.repositoryServer = repositoryServer;
        this.resources = services.resources();
        this.fileTransfer = new FileTransfer(
                link, transferFolder(services).resolve(UUID.randomUUID().toString()));
    }

    static Path transferFolder(CoordinatorServices services) {
        return services.resources().run().path().resolve("parcels");
    }

    /** Connects to the node. The future completes once the node has the repository and receives the run's notes. */
    CompletableFuture<NodeJoined> open(ActorSystem<?> system, ActorRef<LinkActor.Hello> node) {
        name = ClusterSystem.of(node.path().address()).toString();
        link.start(system, own -> LinkActor.create(own, resources.run().id(), node, theirs -> name = theirs));
        Consumer<JournalEntry> follower = entry -> link.tell(new FeedEntry(SerializedEntry.of(entry)));
        services.noteFeed().follow(follower);
        Unawaited.logFailure("Clearing up after a node", link.closed().thenRunAsync(() -> {
            services.noteFeed().unfollow(follower);
            fileTransfer.close();
        }));
        return resources
                .workers()
                .slowly(() -> new OpenSession(
                        resources.run().id(),
                        repositoryServer.checkoutSettings(),
                        services.model(),
                        services.catalogue().entries(),
                        resources.externalTools().offered(),
                        services.attended(),
                        services.sandboxReason(),
                        repositoryServer.committedSecrets()))
                .thenCompose(request -> link.ask(request, SessionOpened.class))
                .thenApply(ready -> {
                    slots = ready.slots();
                    return new NodeJoined(name, slots, ready.model());
                });
    }

    Link link() {
        return link;
    }

    String name() {
        return name;
    }

    /** Closes the link to a node that is alive and cannot serve the run. */
    void dismiss() {
        dismissed = true;
        link.close();
    }

    boolean isDismissed() {
        return dismissed;
    }

    int slots() {
        return slots;
    }

    /**
     * Starts an attempt on the node. The future completes when the node says that the agent has stopped, and fails if
     * the link closes first.
     */
    CompletableFuture<AgentStopped> run(Job.RunAgent job, WriteLease lease, int attempt) {
        RunningAgent running = new RunningAgent(lease, Refs.work(resources.run().id(), job.agent(), job.assignment()));
        CompletableFuture<?> placed = lease.place(name, attempt);
        runningAgents.put(job.agent(), running);
        StartAgent start = new StartAgent(
                job.agent(), attempt, job.rules().approve(), job.rules().contextTokens(), job.provision());
        return placed.thenCompose(journalled -> link.ask(start, AgentStopped.class))
                .whenComplete((stopped, failure) -> runningAgents.remove(job.agent(), running));
    }

    CompletableFuture<? extends Message> handle(Message message) {
        // These two are handled at once, which keeps them in order.
        if (message instanceof Message.Printed printed) {
            resources
                    .commands()
                    .observer()
                    .printed(printed.log(), resources.secrets().redact(printed.text()));
            return Link.DONE;
        } else if (message instanceof Message.SetupNews news) {
            recordSetup(news.event().redacted(resources.secrets()).entry().event());
            return Link.DONE;
        }
        if (message instanceof Message.Fenced fenced) {
            RunningAgent running = runningAgents.get(fenced.agent());
            if (running == null || running.lease().attempt() != fenced.attempt()) {
                throw WriteLease.refusal(fenced.agent(), fenced.attempt());
            }
            if (message instanceof Remember || message instanceof CallTool) {
                return resources.workers().slowly(() -> {
                    running.lease().checkOpen();
                    return serve(message);
                });
            }
            return message instanceof Append append ? append(running, append) : handle(running.lease(), message);
        }
        return resources.workers().slowly(() -> serve(message));
    }

    private void recordSetup(Event event) {
        if (event instanceof RunEvent.SetupStarted started) {
            resources.commands().observer().record(Records.with(started, "node", name));
        } else if (event instanceof RunEvent.SetupFinished finished) {
            resources.commands().observer().record(Records.with(finished, "node", name));
        }
    }

    private static CompletableFuture<? extends Message> handle(WriteLease lease, Message message) {
        if (message instanceof Load) {
            return lease.load()
                    .thenApplyAsync(entries -> new Entries(
                            entries.stream().map(SerializedEntry::of).toList()));
        } else if (message instanceof Admit admit) {
            return lease.admit(admit.claim())
                    .thenApply(admission -> admission instanceof ModelGate.Admitted admitted
                            ? new AdmissionResult(admitted, null)
                            : new AdmissionResult(null, (ModelGate.Refused) admission));
        } else if (message instanceof Settle settle) {
            lease.settle(settle.usage(), settle.failure());
        } else {
            lease.replyBegan();
        }
        return Link.DONE;
    }

    private CompletableFuture<Appended> append(RunningAgent running, Append request) {
        List<AgentEvent> events = request.events().stream()
                .map(serialized -> (AgentEvent)
                        serialized.redacted(resources.secrets()).entry().event())
                .toList();
        boolean failedHere = events.stream().anyMatch(ModelFailed.class::isInstance);
        List<EventDraft> drafts = events.stream()
                .map(event -> new EventDraft(request.agent(), withNodeName(event, failedHere)))
                .toList();
        Supplier<CompletableFuture<?>> files =
                () -> request.pack() == null && request.outputs().isEmpty()
                        ? Link.DONE
                        : resources.workers().slowly(() -> storeFiles(request, running.ref(), drafts));
        return running.lease()
                .append(files, drafts)
                .thenApply(entries ->
                        new Appended(entries.get(0).seq(), entries.get(0).time()));
    }

    /** Each node has its own keys and disk, so when one of those fails, the user must be told on which node. */
    private AgentEvent withNodeName(AgentEvent event, boolean failedHere) {
        return event instanceof AgentBlocked block
                        && (failedHere || block.reason().equals(Throwables.DISK_FULL))
                ? new AgentBlocked("On the node " + name + ": " + block.reason(), block.everyone(), block.limit())
                : event;
    }

    private Done storeFiles(Append request, String ref, List<EventDraft> drafts) throws IOException {
        try {
            for (Map.Entry<String, OfferedFile> output : request.outputs().entrySet()) {
                OutputFiles.receive(fileTransfer, output.getValue(), resources, output.getKey());
            }
            if (request.pack() != null) {
                repositoryServer.storeSnapshot(
                        fileTransfer,
                        request.pack(),
                        ref,
                        Append.snapshotIn(drafts).orElseThrow());
            }
            return new Done();
        } catch (IOException | RuntimeException e) {
            if (Throwables.isDiskFull(e)) {
                services.pauser().accept(Throwables.DISK_FULL);
            }
            throw e;
        }
    }

    private Message serve(Message message) throws IOException, InterruptedException {
        if (message instanceof ReadChunk request) {
            return fileTransfer.read(request);
        } else if (message instanceof FetchObjects request) {
            return repositoryServer.pack(fileTransfer, request);
        } else if (message instanceof FetchCopies request) {
            return repositoryServer.copies(fileTransfer, request.paths());
        } else if (message instanceof FetchOutput request) {
            return OutputFiles.offer(fileTransfer, resources.run().output(), request.name())
                    .<Message>map(offered -> offered)
                    .orElseGet(Done::new);
        } else if (message instanceof Recall request) {
            return new Recalled(resources.knowledge().recall(request.interest()));
        } else if (message instanceof Remember request) {
            resources.knowledge().remember(resources.secrets().redact(request.text()), request.files(), request.role());
            return new Done();
        } else if (message instanceof Query request) {
            return new QueryRows(resources.knowledge().query(request.agent(), request.snapshot(), request.sql()));
        }
        CallTool call = (CallTool) message;
        ExternalTools.Outcome outcome =
                resources.externalTools().call(call.name(), Json.parse(call.arguments()), call.timeoutMillis());
        return new ToolResult(new ExternalTools.Outcome(resources.secrets().redact(outcome.text()), outcome.error()));
    }
}
