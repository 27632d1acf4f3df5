package dev.troupe.cluster.coordinator;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.runtime.Worker;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Runs each agent on a node. The coordinator's child is a proxy, and stopping it withdraws the agent from its node. */
record RemoteWorker(CompletableFuture<AgentPlacer> placer) implements Worker {
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public Behavior<?> behavior(Job.RunAgent job, ActorRef<AgentActor.Report> supervisor) {
        return Behaviors.<AgentActor.Report>setup(context -> {
            CompletableFuture<AgentPlacer.Order> order = placer.thenApply(ready -> ready.order(job));
            ActorRef<AgentActor.Report> self = context.getSelf();
            order.thenCompose(AgentPlacer.Order::report).thenAccept(self::tell);
            return Behaviors.receive(AgentActor.Report.class)
                    .onAnyMessage(report -> {
                        supervisor.tell(report);
                        return Behaviors.stopped();
                    })
                    .onSignal(PostStop.class, signal -> {
                        order.thenAcceptBoth(placer, (placed, ready) -> ready.withdraw(placed));
                        return Behaviors.same();
                    })
                    .build();
        });
    }
}
