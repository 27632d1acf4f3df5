package dev.troupe.coordinator.cluster;

import java.util.Set;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.receptionist.Receptionist;
import org.apache.pekko.actor.typed.receptionist.ServiceKey;

/** Where coordinators find nodes: each node registers one actor with the cluster's receptionist. */
final class Reception {
    private static final ServiceKey<LinkActor.Hello> NODES = ServiceKey.create(LinkActor.Hello.class, "nodes");

    private Reception() {}

    /** @param greeter hears each hello, which may come more than once */
    static void open(ActorSystem<?> system, Consumer<LinkActor.Hello> greeter) {
        ActorRef<LinkActor.Hello> desk = ClusterSystem.spawn(system, calling(greeter), "reception");
        system.receptionist().tell(Receptionist.register(NODES, desk));
    }

    /** @param listener hears all nodes whenever they change */
    static void follow(ActorSystem<?> system, Consumer<Set<ActorRef<LinkActor.Hello>>> listener) {
        Behavior<Receptionist.Listing> roster = calling(listing -> listener.accept(listing.getServiceInstances(NODES)));
        system.receptionist().tell(Receptionist.subscribe(NODES, ClusterSystem.spawn(system, roster, "roster")));
    }

    private static <T> Behavior<T> calling(Consumer<T> consumer) {
        return Behaviors.receiveMessage(message -> {
            consumer.accept(message);
            return Behaviors.same();
        });
    }
}
