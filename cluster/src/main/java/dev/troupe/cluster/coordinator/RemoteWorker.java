package dev.troupe.cluster.coordinator;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.runtime.CoordinatorServices;
import dev.troupe.coordinator.runtime.Worker;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Runs each agent on a node. The coordinator's child is a proxy, and stopping it withdraws the agent from its node. */
record RemoteWorker(ActorRef<Fleet.Command> fleet, CoordinatorServices services) implements Worker {
    @Override
    public Behavior<?> behavior(Job.RunAgent job, ActorRef<AgentActor.Report> supervisor) {
        return Behaviors.<AgentActor.Report>setup(context -> {
            WriteLease lease = new WriteLease(job.agent(), services.journal(), services.gate());
            fleet.tell(new Fleet.Place(job, lease, context.getSelf()));
            return Behaviors.receive(AgentActor.Report.class)
                    .onAnyMessage(report -> {
                        supervisor.tell(report);
                        return Behaviors.stopped();
                    })
                    .onSignal(PostStop.class, signal -> {
                        // This cannot wait for the fleet, because the coordinator may journal the agent's end next.
                        lease.revoke();
                        fleet.tell(new Fleet.Withdraw(lease));
                        return Behaviors.same();
                    })
                    .build();
        });
    }
}
