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

    /** @param greeter hears each hello, which may come more than once */
    public static void open(ActorSystem<?> system, Consumer<LinkActor.Hello> greeter) {
        ActorRef<LinkActor.Hello> lease = ClusterSystem.spawn(system, calling(greeter), "reception");
        system.receptionist().tell(Receptionist.register(NODES, lease));
    }

    /** @param listener hears all nodes whenever they change */
    public static void follow(ActorSystem<?> system, Consumer<Set<ActorRef<LinkActor.Hello>>> listener) {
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
