package dev.troupe.cluster.coordinator;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.Throwables;
import dev.troupe.cluster.coordinator.AgentPlacer.Placement;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.LinkActor.Hello;
import dev.troupe.cluster.protocol.Message.AgentStopped;
import dev.troupe.cluster.protocol.Message.StopAgent;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.runtime.CoordinatorServices;
import dev.troupe.state.event.RunEvent.NodeJoined;
import dev.troupe.state.event.RunEvent.NodeLeft;
import dev.troupe.support.log.Unawaited;
import dev.troupe.support.text.Durations;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The actor that manages a run's nodes, which may come and go at any time. It connects to each node, starts agents
 * where the {@link AgentPlacer} says, and pauses the run when no node can serve it.
 *
 * <p>It lives in the run's actor system, because the cluster's is replaced whenever this process has to join again.
 */
final class Fleet extends AbstractBehavior<Fleet.Command> {
    private static final Logger LOG = LoggerFactory.getLogger(Fleet.class);
    private static final Duration TICK = Duration.ofMillis(250);
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** After a node has refused the run, the run waits this long for a node that can serve it. */
    private static final long REFUSED_MILLIS = 5000;

    sealed interface Command {}

    /** All nodes that the cluster has now, and the actor system through which they are reached. */
    record NodesListed(ActorSystem<?> cluster, Set<ActorRef<Hello>> nodes) implements Command {}

    /** Asks to run an agent on some node. If that node is lost, the reply is that it rested, and the run asks again. */
    record Place(Job.RunAgent job, WriteLease lease, ActorRef<AgentActor.Report> replyTo) implements Command {}

    /** Takes back the {@link Place} with this lease, which its sender has revoked. */
    record Withdraw(WriteLease lease) implements Command {}

    record Close() implements Command {}

    private record Tick() implements Command {}

    private record Connected(NodeConnection node, NodeJoined event) implements Command {}

    private record ConnectFailed(NodeConnection node, Throwable failure) implements Command {}

    private record JoinRecorded(NodeConnection node) implements Command {}

    private record Disconnected(ActorRef<Hello> address, NodeConnection node) implements Command {}

    /** It has either the node's answer, or the failure that says why there is none. */
    private record AttemptEnded(
            Placement placement,
            @Nullable AgentStopped stopped,
            @Nullable Throwable failure) implements Command {}

    private record LeaseClosed(AttemptEnded attempt) implements Command {}

    private final CoordinatorServices services;
    private final long outageMillis;
    private final RepositoryServer repositoryServer;
    private final AgentPlacer placer;
    private final Map<ActorRef<Hello>, NodeConnection> connections = new LinkedHashMap<>();
    private final Map<ActorRef<Hello>, Long> retryAt = new HashMap<>();
    private final Map<ActorRef<Hello>, String> refusals = new HashMap<>();
    private NodesListed listing;
    private long servedAt = System.nanoTime();
    private boolean lostNode;
    private boolean closed;

    private Fleet(ActorContext<Command> context, CoordinatorServices services, long outageMillis) {
        super(context);
        this.services = services;
        this.outageMillis = outageMillis;
        this.repositoryServer = new RepositoryServer(
                services.resources(), services.first().start().base());
        this.placer = new AgentPlacer(services.first().nodes()::attempts);
        this.listing = new NodesListed(context.getSystem(), Set.of());
    }

    static Behavior<Command> create(CoordinatorServices services, long outageMillis) {
        return Behaviors.withTimers(timers -> {
            timers.startTimerWithFixedDelay(new Tick(), TICK);
            return Behaviors.setup(context -> new Fleet(context, services, outageMillis));
        });
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(NodesListed.class, this::onNodesListed)
                .onMessage(Tick.class, tick -> onTick())
                .onMessage(Connected.class, this::onConnected)
                .onMessage(ConnectFailed.class, this::onConnectFailed)
                .onMessage(JoinRecorded.class, this::onJoinRecorded)
                .onMessage(Disconnected.class, this::onDisconnected)
                .onMessage(Place.class, this::onPlace)
                .onMessage(Withdraw.class, this::onWithdraw)
                .onMessage(AttemptEnded.class, this::onAttemptEnded)
                .onMessage(LeaseClosed.class, this::onLeaseClosed)
                .onMessage(Close.class, close -> onClose())
                .onSignal(PostStop.class, signal -> onPostStop())
                .build();
    }

    private Behavior<Command> onNodesListed(NodesListed latest) {
        listing = latest;
        return onTick();
    }

    private Behavior<Command> onTick() {
        long now = System.nanoTime();
        for (ActorRef<Hello> address : listing.nodes()) {
            if (!connections.containsKey(address)
                    && !refusals.containsKey(address)
                    && now - retryAt.getOrDefault(address, now) >= 0) {
                connect(address);
            }
        }
        pauseIfUnserved(now);
        return this;
    }

    private void connect(ActorRef<Hello> address) {
        NodeConnection node = new NodeConnection(services, repositoryServer);
        try {
            getContext()
                    .pipeToSelf(
                            node.open(listing.cluster(), address),
                            (event, failure) ->
                                    failure == null ? new Connected(node, event) : new ConnectFailed(node, failure));
        } catch (IllegalStateException | RejectedExecutionException shuttingDown) {
            return;
        }
        connections.put(address, node);
        getContext().pipeToSelf(node.link().closed(), (done, failure) -> new Disconnected(address, node));
    }

    private void pauseIfUnserved(long now) {
        Map<String, String> unserved = placer.unserved(connections.values());
        servedAt = unserved.isEmpty() ? now : servedAt;
        Optional<String> refusal = Stream.concat(
                        unserved.entrySet().stream()
                                .filter(task -> !task.getValue().isEmpty())
                                .map(task -> "the task " + task.getKey() + ". " + task.getValue()),
                        listing.nodes().stream()
                                .filter(refusals::containsKey)
                                .map(node -> "the run. " + refusals.get(node)))
                .findFirst();
        long idleMillis = TimeUnit.NANOSECONDS.toMillis(now - servedAt);
        // A node that has served and was lost may be back soon, so the run then waits for the whole outage time.
        if (idleMillis > (refusal.isPresent() && !lostNode ? REFUSED_MILLIS : Math.max(outageMillis, REFUSED_MILLIS))) {
            services.pauser()
                    .accept(refusal.map(reason -> "No node can serve " + reason)
                            .orElse("No node has been reachable for " + Durations.rounded(idleMillis)
                                    + ". Start one and resume, or resume with --cluster off."));
        }
    }

    private Behavior<Command> onConnected(Connected connected) {
        NodeConnection node = connected.node();
        if (!node.link().closed().isDone()) {
            getContext()
                    .pipeToSelf(services.recorder().add(connected.event()), (done, failure) -> new JoinRecorded(node));
        }
        return this;
    }

    private Behavior<Command> onConnectFailed(ConnectFailed failed) {
        if (!(Throwables.causeOf(failed.failure()) instanceof Link.Closed)) {
            dismiss(failed.node(), Link.describe(failed.failure()));
        }
        return this;
    }

    private Behavior<Command> onJoinRecorded(JoinRecorded recorded) {
        placer.add(recorded.node());
        return startAgents();
    }

    private Behavior<Command> onDisconnected(Disconnected lost) {
        connections.remove(lost.address());
        retryAt.put(lost.address(), System.nanoTime() + RETRY_NANOS);
        if (!lost.node().isDismissed() && lost.node().slots() > 0) {
            lostNode = true;
            recordLeft(lost.node(), "it was stopped or lost");
        }
        return this;
    }

    private Behavior<Command> onPlace(Place request) {
        placer.enqueue(request);
        return startAgents();
    }

    private Behavior<Command> onWithdraw(Withdraw withdraw) {
        placer.withdraw(withdraw.lease())
                .ifPresent(running -> running.node().link().tell(new StopAgent(running.agent(), running.attempt())));
        return this;
    }

    private Behavior<Command> startAgents() {
        for (Placement placement : placer.place()) {
            Place request = placement.request();
            getContext()
                    .pipeToSelf(
                            placement.node().run(request.job(), request.lease(), placement.attempt()),
                            (stopped, failure) -> new AttemptEnded(placement, stopped, failure));
        }
        return this;
    }

    private Behavior<Command> onAttemptEnded(AttemptEnded ended) {
        WriteLease lease = ended.placement().request().lease();
        AgentStopped stopped = ended.stopped();
        if (ended.failure() != null) {
            LOG.info(
                    "Lost the agent {} on {}",
                    ended.placement().agent(),
                    ended.placement().node().name(),
                    ended.failure());
        }
        // A node is not at fault if it failed because the lease was revoked.
        if (stopped != null && stopped.cause() == AgentStopped.Cause.UNFIT && !lease.isRevoked()) {
            dismiss(ended.placement().node(), stopped.reason());
        }
        getContext().pipeToSelf(lease.close(), (done, failure) -> new LeaseClosed(ended));
        return this;
    }

    private Behavior<Command> onLeaseClosed(LeaseClosed message) {
        Placement placement = message.attempt().placement();
        placement
                .request()
                .replyTo()
                .tell(placer.finish(placement, message.attempt().stopped()));
        return startAgents();
    }

    /** Takes a node out of the run for good. Its link closes at once, so that nothing more is placed there. */
    private void dismiss(NodeConnection node, String reason) {
        connections.forEach((address, open) -> {
            if (open.equals(node) && refusals.putIfAbsent(address, node.name() + ": " + reason) == null) {
                recordLeft(node, reason);
            }
        });
        node.dismiss();
    }

    private void recordLeft(NodeConnection node, String reason) {
        Unawaited.logFailure("Recording that a node left", services.recorder().add(new NodeLeft(node.name(), reason)));
    }

    private Behavior<Command> onClose() {
        closed = true;
        return Behaviors.stopped();
    }

    private Behavior<Command> onPostStop() {
        connections.values().forEach(node -> node.link().close());
        if (!closed) {
            // This actor has crashed, and the agents that it was asked to place would wait for ever.
            services.pauser().accept("Troupe lost track of its nodes after an internal error. Resume the run.");
        }
        return this;
    }
}
