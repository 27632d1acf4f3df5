package dev.troupe.coordinator.cluster;

import dev.troupe.agent.git.Refs;
import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.Faults;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.agent.runtime.Workshop;
import dev.troupe.config.Json;
import dev.troupe.coordinator.cluster.Message.Admit;
import dev.troupe.coordinator.cluster.Message.Append;
import dev.troupe.coordinator.cluster.Message.Appended;
import dev.troupe.coordinator.cluster.Message.Begin;
import dev.troupe.coordinator.cluster.Message.CallTool;
import dev.troupe.coordinator.cluster.Message.Done;
import dev.troupe.coordinator.cluster.Message.Entries;
import dev.troupe.coordinator.cluster.Message.FetchCopies;
import dev.troupe.coordinator.cluster.Message.FetchObjects;
import dev.troupe.coordinator.cluster.Message.FetchOutput;
import dev.troupe.coordinator.cluster.Message.Found;
import dev.troupe.coordinator.cluster.Message.Heard;
import dev.troupe.coordinator.cluster.Message.Load;
import dev.troupe.coordinator.cluster.Message.Parcel;
import dev.troupe.coordinator.cluster.Message.Query;
import dev.troupe.coordinator.cluster.Message.ReadPiece;
import dev.troupe.coordinator.cluster.Message.Ready;
import dev.troupe.coordinator.cluster.Message.Recall;
import dev.troupe.coordinator.cluster.Message.Recalled;
import dev.troupe.coordinator.cluster.Message.Remember;
import dev.troupe.coordinator.cluster.Message.Settle;
import dev.troupe.coordinator.cluster.Message.Start;
import dev.troupe.coordinator.cluster.Message.Stopped;
import dev.troupe.coordinator.cluster.Message.ToolResult;
import dev.troupe.coordinator.cluster.Message.Verdict;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.AgentEvent;
import dev.troupe.state.AgentEvent.AgentBlocked;
import dev.troupe.state.AgentEvent.ModelFailed;
import dev.troupe.state.Draft;
import dev.troupe.state.Entry;
import dev.troupe.state.RunEvent.NodeJoined;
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
final class Post {
    private record Holder(Attempt attempt, String ref) {}

    private final Home home;
    private final Origin origin;
    private final Workshop workshop;
    private final Link link = new Link(this::handle);
    private final Parcels parcels;
    private final Map<String, Holder> holders = new ConcurrentHashMap<>();
    private volatile String name = "";
    private volatile int slots;
    private volatile boolean dismissed;

    Post(Home home, Origin origin) {
        this.home = home;
        this.origin = origin;
        this.workshop = home.workshop();
        this.parcels =
                new Parcels(link, parcelsOf(home).resolve(UUID.randomUUID().toString()));
    }

    static Path parcelsOf(Home home) {
        return home.workshop().run().path().resolve("parcels");
    }

    /** Completes once the node has the repository and hears the run's notes. */
    @SuppressWarnings("FutureReturnValueIgnored")
    CompletableFuture<NodeJoined> open(ActorSystem<?> system, ActorRef<LinkActor.Hello> node) {
        name = ClusterSystem.of(node.path().address()).toString();
        link.start(system, own -> LinkActor.create(own, workshop.run().id(), node, theirs -> name = theirs));
        Consumer<Entry> follower = entry -> link.tell(new Heard(WireEntry.of(entry)));
        home.bulletin().follow(follower);
        link.closed().thenRunAsync(() -> {
            home.bulletin().unfollow(follower);
            parcels.close();
        });
        return workshop.workers()
                .slowly(() -> new Begin(
                        workshop.run().id(),
                        origin.layout(),
                        home.model(),
                        home.catalogue().entries(),
                        workshop.externalTools().offered(),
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
    CompletableFuture<Stopped> run(Job.RunAgent job, Attempt attempt) {
        Holder holder = new Holder(attempt, Refs.work(workshop.run().id(), job.agent(), job.assignment()));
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
                throw Attempt.refusal(fenced.agent(), fenced.attempt());
            }
            if (message instanceof Remember || message instanceof CallTool) {
                return workshop.workers().slowly(() -> {
                    holder.attempt().checkOpen();
                    return serve(message);
                });
            }
            return message instanceof Append append ? append(holder, append) : handle(holder.attempt(), message);
        }
        return workshop.workers().slowly(() -> serve(message));
    }

    private static CompletableFuture<? extends Message> handle(Attempt attempt, Message message) {
        if (message instanceof Load) {
            return attempt.load()
                    .thenApplyAsync(entries ->
                            new Entries(entries.stream().map(WireEntry::of).toList()));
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
                        (AgentEvent) wire.redacted(workshop.secrets()).entry().event())
                .toList();
        boolean failedHere = events.stream().anyMatch(ModelFailed.class::isInstance);
        List<Draft> drafts = events.stream()
                .map(event -> new Draft(request.agent(), signed(event, failedHere)))
                .toList();
        Supplier<CompletableFuture<?>> files =
                () -> request.pack() == null && request.outputs().isEmpty()
                        ? Link.DONE
                        : workshop.workers().slowly(() -> keep(request, holder.ref(), drafts));
        return holder.attempt()
                .append(files, drafts)
                .thenApply(entries ->
                        new Appended(entries.get(0).seq(), entries.get(0).time()));
    }

    /** Keys and disks are each node's own, so the user must know whose has failed. */
    private AgentEvent signed(AgentEvent event, boolean failedHere) {
        return event instanceof AgentBlocked block
                        && (failedHere || block.reason().equals(Faults.DISK_FULL))
                ? new AgentBlocked("On the node " + name + ": " + block.reason(), block.everyone())
                : event;
    }

    private Done keep(Append request, String ref, List<Draft> drafts) throws IOException {
        try {
            for (Map.Entry<String, Parcel> output : request.outputs().entrySet()) {
                LongOutput.receive(parcels, output.getValue(), workshop, output.getKey());
            }
            if (request.pack() != null) {
                origin.keep(
                        parcels,
                        request.pack(),
                        ref,
                        RemoteJournal.snapshotIn(drafts).orElseThrow());
            }
            return new Done();
        } catch (IOException | RuntimeException e) {
            if (Faults.isDiskFull(e)) {
                home.pauser().accept(Faults.DISK_FULL);
            }
            throw e;
        }
    }

    private Message serve(Message message) throws IOException, InterruptedException {
        if (message instanceof ReadPiece request) {
            return parcels.read(request);
        } else if (message instanceof FetchObjects request) {
            return origin.pack(parcels, request);
        } else if (message instanceof FetchCopies request) {
            return origin.copies(parcels, request.paths());
        } else if (message instanceof FetchOutput request) {
            return LongOutput.offer(parcels, workshop.run().output(), request.name())
                    .<Message>map(parcel -> parcel)
                    .orElseGet(Done::new);
        } else if (message instanceof Recall request) {
            return new Recalled(workshop.knowledge().recall(request.interest()));
        } else if (message instanceof Remember request) {
            workshop.knowledge().remember(workshop.secrets().redact(request.text()), request.files(), request.role());
            return new Done();
        } else if (message instanceof Query request) {
            return new Found(workshop.knowledge().query(request.agent(), request.snapshot(), request.sql()));
        }
        CallTool call = (CallTool) message;
        ExternalTools.Outcome outcome =
                workshop.externalTools().call(call.name(), Json.parse(call.arguments()), call.timeoutMillis());
        return new ToolResult(new ExternalTools.Outcome(workshop.secrets().redact(outcome.text()), outcome.error()));
    }
}
