package dev.troupe.cluster.coordinator;

import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.agent.runtime.Throwables;
import dev.troupe.cluster.membership.ClusterSystem;
import dev.troupe.cluster.node.RemoteJournal;
import dev.troupe.cluster.protocol.FileTransfer;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.LinkActor;
import dev.troupe.cluster.protocol.Message;
import dev.troupe.cluster.protocol.Message.Admit;
import dev.troupe.cluster.protocol.Message.Append;
import dev.troupe.cluster.protocol.Message.Appended;
import dev.troupe.cluster.protocol.Message.Begin;
import dev.troupe.cluster.protocol.Message.CallTool;
import dev.troupe.cluster.protocol.Message.Done;
import dev.troupe.cluster.protocol.Message.Entries;
import dev.troupe.cluster.protocol.Message.FetchCopies;
import dev.troupe.cluster.protocol.Message.FetchObjects;
import dev.troupe.cluster.protocol.Message.FetchOutput;
import dev.troupe.cluster.protocol.Message.Found;
import dev.troupe.cluster.protocol.Message.Heard;
import dev.troupe.cluster.protocol.Message.Load;
import dev.troupe.cluster.protocol.Message.Parcel;
import dev.troupe.cluster.protocol.Message.Query;
import dev.troupe.cluster.protocol.Message.ReadPiece;
import dev.troupe.cluster.protocol.Message.Ready;
import dev.troupe.cluster.protocol.Message.Recall;
import dev.troupe.cluster.protocol.Message.Recalled;
import dev.troupe.cluster.protocol.Message.Remember;
import dev.troupe.cluster.protocol.Message.Settle;
import dev.troupe.cluster.protocol.Message.Start;
import dev.troupe.cluster.protocol.Message.Stopped;
import dev.troupe.cluster.protocol.Message.ToolResult;
import dev.troupe.cluster.protocol.Message.Verdict;
import dev.troupe.cluster.protocol.OutputFiles;
import dev.troupe.cluster.protocol.SerializedEntry;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.runtime.CoordinatorServices;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.NodeJoined;
import dev.troupe.support.io.Json;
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

/** One node as the coordinator sees it: its link, the attempts that it holds, and the answers to its requests. */
final class NodeConnection {
    private record Holder(WriteLease attempt, String ref) {}

    private final CoordinatorServices home;
    private final RepositoryServer origin;
    private final RunResources resources;
    private final Link link = new Link(this::handle);
    private final FileTransfer fileTransfer;
    private final Map<String, Holder> holders = new ConcurrentHashMap<>();
    private volatile String name = "";
    private volatile int slots;
    private volatile boolean dismissed;

    NodeConnection(CoordinatorServices home, RepositoryServer origin) {
        this.home = home;
        this.origin = origin;
        this.resources = home.resources();
        this.fileTransfer =
                new FileTransfer(link, parcelsOf(home).resolve(UUID.randomUUID().toString()));
    }

    static Path parcelsOf(CoordinatorServices home) {
        return home.resources().run().path().resolve("parcels");
    }

    /** Completes once the node has the repository and hears the run's notes. */
    @SuppressWarnings("FutureReturnValueIgnored")
    CompletableFuture<NodeJoined> open(ActorSystem<?> system, ActorRef<LinkActor.Hello> node) {
        name = ClusterSystem.of(node.path().address()).toString();
        link.start(system, own -> LinkActor.create(own, resources.run().id(), node, theirs -> name = theirs));
        Consumer<JournalEntry> follower = entry -> link.tell(new Heard(SerializedEntry.of(entry)));
        home.noteFeed().follow(follower);
        link.closed().thenRunAsync(() -> {
            home.noteFeed().unfollow(follower);
            fileTransfer.close();
        });
        return resources
                .workers()
                .slowly(() -> new Begin(
                        resources.run().id(),
                        origin.layout(),
                        home.model(),
                        home.catalogue().entries(),
                        resources.externalTools().offered(),
                        home.attended(),
                        home.sandboxReason(),
                        origin.committedSecrets()))
                .thenCompose(begin -> link.ask(begin, Ready.class))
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

    /** Completes when the node says that the agent has stopped, and fails if the link closes first. */
    CompletableFuture<Stopped> run(Job.RunAgent job, WriteLease attempt) {
        Holder holder = new Holder(attempt, Refs.work(resources.run().id(), job.agent(), job.assignment()));
        holders.put(job.agent(), holder);
        Start start = new Start(
                job.agent(),
                attempt.number(),
                job.rules().approve(),
                job.rules().contextTokens(),
                job.provision());
        return attempt.place(name)
                .thenCompose(placed -> link.ask(start, Stopped.class))
                .whenComplete((stopped, failure) -> holders.remove(job.agent(), holder));
    }

    CompletableFuture<? extends Message> handle(Message message) {
        if (message instanceof Message.Fenced fenced) {
            Holder holder = holders.get(fenced.agent());
            if (holder == null || holder.attempt().number() != fenced.attempt()) {
                throw WriteLease.refusal(fenced.agent(), fenced.attempt());
            }
            if (message instanceof Remember || message instanceof CallTool) {
                return resources.workers().slowly(() -> {
                    holder.attempt().checkOpen();
                    return serve(message);
                });
            }
            return message instanceof Append append ? append(holder, append) : handle(holder.attempt(), message);
        }
        return resources.workers().slowly(() -> serve(message));
    }

    private static CompletableFuture<? extends Message> handle(WriteLease attempt, Message message) {
        if (message instanceof Load) {
            return attempt.load()
                    .thenApplyAsync(entries -> new Entries(
                            entries.stream().map(SerializedEntry::of).toList()));
        } else if (message instanceof Admit admit) {
            return attempt.admit(admit.claim())
                    .thenApply(admission -> admission instanceof ModelGate.Admitted admitted
                            ? new Verdict(admitted, null)
                            : new Verdict(null, (ModelGate.Refused) admission));
        } else if (message instanceof Settle settle) {
            attempt.settle(settle.usage(), settle.failure());
        } else {
            attempt.replyBegan();
        }
        return Link.DONE;
    }

    private CompletableFuture<Appended> append(Holder holder, Append request) {
        List<AgentEvent> events = request.events().stream()
                .map(wire ->
                        (AgentEvent) wire.redacted(resources.secrets()).entry().event())
                .toList();
        boolean failedHere = events.stream().anyMatch(ModelFailed.class::isInstance);
        List<EventDraft> drafts = events.stream()
                .map(event -> new EventDraft(request.agent(), signed(event, failedHere)))
                .toList();
        Supplier<CompletableFuture<?>> files =
                () -> request.pack() == null && request.outputs().isEmpty()
                        ? Link.DONE
                        : resources.workers().slowly(() -> keep(request, holder.ref(), drafts));
        return holder.attempt()
                .append(files, drafts)
                .thenApply(entries ->
                        new Appended(entries.get(0).seq(), entries.get(0).time()));
    }

    /** Keys and disks are each node's own, so the user must know whose has failed. */
    private AgentEvent signed(AgentEvent event, boolean failedHere) {
        return event instanceof AgentBlocked block
                        && (failedHere || block.reason().equals(Throwables.DISK_FULL))
                ? new AgentBlocked("On the node " + name + ": " + block.reason(), block.everyone())
                : event;
    }

    private Done keep(Append request, String ref, List<EventDraft> drafts) throws IOException {
        try {
            for (Map.Entry<String, Parcel> output : request.outputs().entrySet()) {
                OutputFiles.receive(fileTransfer, output.getValue(), resources, output.getKey());
            }
            if (request.pack() != null) {
                origin.keep(
                        fileTransfer,
                        request.pack(),
                        ref,
                        RemoteJournal.snapshotIn(drafts).orElseThrow());
            }
            return new Done();
        } catch (IOException | RuntimeException e) {
            if (Throwables.isDiskFull(e)) {
                home.pauser().accept(Throwables.DISK_FULL);
            }
            throw e;
        }
    }

    private Message serve(Message message) throws IOException, InterruptedException {
        if (message instanceof ReadPiece request) {
            return fileTransfer.read(request);
        } else if (message instanceof FetchObjects request) {
            return origin.pack(fileTransfer, request);
        } else if (message instanceof FetchCopies request) {
            return origin.copies(fileTransfer, request.paths());
        } else if (message instanceof FetchOutput request) {
            return OutputFiles.offer(fileTransfer, resources.run().output(), request.name())
                    .<Message>map(parcel -> parcel)
                    .orElseGet(Done::new);
        } else if (message instanceof Recall request) {
            return new Recalled(resources.knowledge().recall(request.interest()));
        } else if (message instanceof Remember request) {
            resources.knowledge().remember(resources.secrets().redact(request.text()), request.files(), request.role());
            return new Done();
        } else if (message instanceof Query request) {
            return new Found(resources.knowledge().query(request.agent(), request.snapshot(), request.sql()));
        }
        CallTool call = (CallTool) message;
        ExternalTools.Outcome outcome =
                resources.externalTools().call(call.name(), Json.parse(call.arguments()), call.timeoutMillis());
        return new ToolResult(new ExternalTools.Outcome(resources.secrets().redact(outcome.text()), outcome.error()));
    }
}
