package dev.troupe.cluster.node;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.BlockingExecutors;
import dev.troupe.agent.runtime.Throwables;
import dev.troupe.cluster.membership.ClusterSystem;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.Message.AgentStopped;
import dev.troupe.cluster.protocol.Message.StartAgent;
import dev.troupe.support.log.Unawaited;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one attempt of one agent on a node. It waits for a slot, prepares the agent's files, and then runs the same
 * {@link AgentActor} as a run on one machine does.
 */
final class NodeAgentExecution {
    private static final Logger LOG = LoggerFactory.getLogger(NodeAgentExecution.class);

    /** The messages of the actor that is the agent's parent on this node. */
    private sealed interface Command {}

    private record Reported(AgentActor.Report report) implements Command {}

    private record Stop() implements Command {}

    private final StartAgent start;
    private final CompletableFuture<Void> halted = new CompletableFuture<>();
    private final CompletableFuture<AgentStopped> stopped = new CompletableFuture<>();

    /** Fetches all that an agent needs onto this node. It blocks. */
    interface Preparation {
        AgentActor.Wiring prepare() throws IOException;
    }

    NodeAgentExecution(StartAgent start) {
        this.start = start;
    }

    int attempt() {
        return start.attempt();
    }

    /** Completes once the agent's actor has stopped and its slot is free. It never fails. */
    CompletableFuture<AgentStopped> stopped() {
        return stopped;
    }

    void halt() {
        halted.complete(null);
    }

    void begin(
            NodeSlots slots, String task, BlockingExecutors workers, ActorSystem<?> system, Preparation preparation) {
        AtomicReference<@Nullable String> crash = new AtomicReference<>();
        CompletableFuture<Void> slot = slots.acquire(task);
        Unawaited.logFailure("Giving up the wait for a slot", halted.thenRun(() -> slot.cancel(false)));
        Unawaited.logFailure(
                "Running an agent",
                slot.thenCompose(granted -> workers.slowly(preparation::prepare))
                        .thenCompose(wiring -> halted.isDone() ? halted : run(system, wiring, crash))
                        .handle((gone, failure) -> {
                            if (!slot.isCompletedExceptionally()) {
                                slots.release(task);
                            }
                            return stopped.complete(
                                    failure == null || halted.isDone()
                                            ? finished(crash.get())
                                            : preparationFailed(failure));
                        }));
    }

    private static AgentStopped finished(@Nullable String crash) {
        return crash == null
                ? new AgentStopped(AgentStopped.Cause.RESTED, "")
                : new AgentStopped(AgentStopped.Cause.CRASHED, crash);
    }

    /**
     * A request that the coordinator rejected would fail on any node, so it counts against the task and not this node.
     */
    private static AgentStopped preparationFailed(Throwable failure) {
        Throwable cause = Throwables.causeOf(failure);
        LOG.warn("An agent could not be started on this node.", cause);
        if (cause instanceof NodeRunResources.Declined) {
            return new AgentStopped(AgentStopped.Cause.DECLINED, String.valueOf(cause.getMessage()));
        }
        return new AgentStopped(
                cause instanceof Link.Rejected ? AgentStopped.Cause.CRASHED : AgentStopped.Cause.UNFIT,
                Link.describe(cause));
    }

    private CompletableFuture<Void> run(
            ActorSystem<?> system, AgentActor.Wiring wiring, AtomicReference<@Nullable String> crash) {
        CompletableFuture<Void> gone = new CompletableFuture<>();
        // A parent gets PostStop only after its child has stopped.
        ActorRef<Command> parent = ClusterSystem.spawn(
                system,
                Behaviors.<Command>setup(context -> {
                    ActorRef<AgentActor.Report> reports =
                            context.messageAdapter(AgentActor.Report.class, Reported::new);
                    context.watchWith(context.spawnAnonymous(AgentActor.create(wiring, reports)), new Stop());
                    return Behaviors.receive(Command.class)
                            .onMessage(Reported.class, reported -> {
                                crash.set(
                                        reported.report() instanceof AgentActor.Crashed crashed
                                                ? crashed.cause()
                                                : null);
                                return Behaviors.same();
                            })
                            .onMessage(Stop.class, stop -> Behaviors.stopped())
                            .onSignal(PostStop.class, signal -> {
                                gone.complete(null);
                                return Behaviors.same();
                            })
                            .build();
                }),
                "agent");
        Unawaited.logFailure("Stopping an agent", halted.thenRun(() -> parent.tell(new Stop())));
        return gone;
    }
}
