package dev.troupe.cluster.protocol;

import dev.troupe.cluster.membership.ClusterSystem;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.receptionist.Receptionist;
import org.apache.pekko.actor.typed.receptionist.ServiceKey;

/** Where coordinators find nodes: each node registers one actor with the cluster's receptionist. */
public final class NodeDirectory {
    private static final ServiceKey<LinkActor.Hello> NODES = ServiceKey.create(LinkActor.Hello.class, "nodes");

    private NodeDirectory() {}

    /** @param listener receives each hello. The same hello may arrive more than once. */
    public static void register(ActorSystem<?> system, Consumer<LinkActor.Hello> listener) {
        ActorRef<LinkActor.Hello> reception = ClusterSystem.spawn(system, calling(listener), "reception");
        system.receptionist().tell(Receptionist.register(NODES, reception));
    }

    /** @param listener receives the whole set of nodes whenever it changes */
    public static void subscribe(ActorSystem<?> system, Consumer<Set<ActorRef<LinkActor.Hello>>> listener) {
        Behavior<Receptionist.Listing> subscriber =
                calling(listing -> listener.accept(listing.getServiceInstances(NODES)));
        system.receptionist().tell(Receptionist.subscribe(NODES, ClusterSystem.spawn(system, subscriber, "roster")));
    }

    private static <T> Behavior<T> calling(Consumer<T> consumer) {
        return Behaviors.receiveMessage(message -> {
            consumer.accept(message);
            return Behaviors.same();
        });
    }
}
