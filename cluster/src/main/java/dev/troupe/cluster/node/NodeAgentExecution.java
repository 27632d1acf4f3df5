package dev.troupe.cluster.node;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.BlockingExecutors;
import dev.troupe.agent.runtime.Throwables;
import dev.troupe.cluster.membership.ClusterSystem;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.Message.Done;
import dev.troupe.cluster.protocol.Message.Start;
import dev.troupe.cluster.protocol.Message.Stopped;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;

/** One attempt of one agent on a node: the same {@link AgentActor} as on one machine, from its slot to its rest. */
final class NodeAgentExecution {
    private final Start start;
    private final CompletableFuture<Void> halted = new CompletableFuture<>();
    private final CompletableFuture<Stopped> stopped = new CompletableFuture<>();

    /** Gets all that an agent needs onto this node. It blocks. */
    interface Preparation {
        AgentActor.Wiring prepare() throws IOException;
    }

    NodeAgentExecution(Start start) {
        this.start = start;
    }

    int attempt() {
        return start.attempt();
    }

    /** Completes once its actor is gone and its slot is free. It never fails. */
    CompletableFuture<Stopped> stopped() {
        return stopped;
    }

    void halt() {
        halted.complete(null);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every path ends in `stopped`.
    void begin(
            NodeSlots slots, String family, BlockingExecutors workers, ActorSystem<?> system, Preparation preparation) {
        AtomicReference<@Nullable String> crash = new AtomicReference<>();
        CompletableFuture<Void> slot = slots.take(family);
        halted.thenRun(() -> slot.cancel(false));
        slot.thenCompose(granted -> workers.slowly(preparation::prepare))
                .thenCompose(wiring -> halted.isDone() ? halted : run(system, wiring, crash))
                .whenComplete((gone, failure) -> {
                    if (!slot.isCompletedExceptionally()) {
                        slots.give(family);
                    }
                    stopped.complete(failure == null || halted.isDone() ? rest(crash.get()) : unprepared(failure));
                });
    }

    private static Stopped rest(@Nullable String crash) {
        return crash == null ? new Stopped(Stopped.How.RESTED, "") : new Stopped(Stopped.How.CRASHED, crash);
    }

    /** What the coordinator could not give would fail on any node, so it is the task's failure and not this node's. */
    private static Stopped unprepared(Throwable failure) {
        Throwable cause = Throwables.causeOf(failure);
        if (cause instanceof NodeRunResources.Declined) {
            return new Stopped(Stopped.How.DECLINED, String.valueOf(cause.getMessage()));
        }
        return new Stopped(
                cause instanceof Link.Rejected ? Stopped.How.CRASHED : Stopped.How.UNFIT, Link.describe(cause));
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private CompletableFuture<Void> run(ActorSystem<?> system, AgentActor.Wiring wiring, AtomicReference<@Nullable String> crash) {
        CompletableFuture<Void> gone = new CompletableFuture<>();
        // A parent hears PostStop only after its child has stopped.
        ActorRef<Object> parent = ClusterSystem.spawn(
                system,
                Behaviors.setup(context -> {
                    context.watchWith(
                            context.spawnAnonymous(AgentActor.create(wiring, context.getSelf().narrow())), new Done());
                    return Behaviors.receive(Object.class)
                            .onMessage(AgentActor.Report.class, report -> {
                                crash.set(report instanceof AgentActor.Crashed crashed ? crashed.cause() : null);
                                return Behaviors.same();
                            })
                            .onMessage(Done.class, done -> Behaviors.stopped())
                            .onSignal(PostStop.class, signal -> {
                                gone.complete(null);
                                return Behaviors.same();
                            })
                            .build();
                }),
                "agent");
        halted.thenRun(() -> parent.tell(new Done()));
        return gone;
    }
}
