package dev.troupe.cluster.membership;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.troupe.support.text.HostPort;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.PoisonPill;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;

/**
 * Starts and stops the actor system that joins a cluster. It is separate from a run's own actor system, which must
 * survive when this process is removed from the cluster.
 */
public final class ClusterSystem {
    private static final String NAME = "troupe";
    private static final long LEAVE_MILLIS = 2500;
    private static final long ABORT_MILLIS = 1000;
    private static final String RESOURCE_FOLDER = "dev/troupe/cluster/membership/";

    /** The build moves these libraries' defaults out of {@code reference.conf}, so a run on one machine never parses them. */
    private static final List<String> LIBRARIES = List.of(
            "pekko-cluster-typed",
            "pekko-cluster-tools",
            "pekko-distributed-data",
            "pekko-cluster",
            "pekko-coordination",
            "pekko-remote",
            "pekko-serialization-jackson",
            "pekko-stream",
            "ssl-config-core");

    private ClusterSystem() {}

    /** @param listen an IP address */
    static ActorSystem<Void> start(HostPort listen, String role, MutualTls tls) {
        ClassLoader loader = ClusterSystem.class.getClassLoader();
        Config config = ConfigFactory.parseMap(Map.of(
                        "pekko.remote.artery.canonical.hostname", listen.bracketed(),
                        "pekko.remote.artery.canonical.port", listen.port(),
                        "pekko.cluster.roles", List.of(role)))
                .withFallback(ConfigFactory.defaultOverrides())
                .withFallback(ConfigFactory.parseResources(loader, RESOURCE_FOLDER + "cluster.conf"));
        for (String library : LIBRARIES) {
            config = config.withFallback(ConfigFactory.parseResources(
                    loader, RESOURCE_FOLDER + "defaults/" + library + "_2.13-jar/reference.conf"));
        }
        config = config.withFallback(ConfigFactory.parseResources(loader, "reference.conf"))
                .resolve();
        return ActorSystem.create(
                Behaviors.empty(),
                NAME,
                ActorSystemSetup.create(BootstrapSetup.create(config), SSLEngineProviderSetup.create(system -> tls)));
    }

    /** Leaves the cluster if possible, and frees the port. If it cannot leave, the other members remove it. */
    static void stop(ActorSystem<Void> system) throws InterruptedException {
        system.terminate();
        if (!awaitEnd(system, LEAVE_MILLIS)) {
            // Artery frees the port only after its streams have drained, which can take minutes if a peer is
            // unreachable.
            system.classicSystem()
                    .actorSelection("/system/Materializers/*")
                    .tell(PoisonPill.getInstance(), org.apache.pekko.actor.ActorRef.noSender());
            awaitEnd(system, ABORT_MILLIS);
        }
    }

    private static boolean awaitEnd(ActorSystem<Void> system, long millis) throws InterruptedException {
        try {
            system.getWhenTerminated().toCompletableFuture().get(millis, TimeUnit.MILLISECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            return false;
        }
    }

    static Address addressOf(HostPort member) {
        return new Address("pekko", NAME, member.bracketed(), member.port());
    }

    public static HostPort of(Address address) {
        return HostPort.parse(
                address.getHost().orElseThrow() + ":" + address.getPort().orElseThrow());
    }

    /** Starts an actor with a unique name. */
    public static <T> ActorRef<T> spawn(ActorSystem<?> system, Behavior<T> behavior, String kind) {
        return system.systemActorOf(behavior, kind + "-" + UUID.randomUUID(), Props.empty());
    }
}
