package dev.troupe.cluster.membership;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.troupe.config.settings.HostPort;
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

/** Starts an actor system that can join a cluster. It is apart from a run's own, which must outlive a lost membership. */
public final class ClusterSystem {
    private static final String NAME = "troupe";
    private static final long LEAVE_MILLIS = 2500;
    private static final long ABORT_MILLIS = 1000;
    private static final String HOME = "dev/troupe/cluster/membership/";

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
                .withFallback(ConfigFactory.parseResources(loader, HOME + "cluster.conf"));
        for (String library : LIBRARIES) {
            config = config.withFallback(
                    ConfigFactory.parseResources(loader, HOME + "defaults/" + library + "_2.13-jar/reference.conf"));
        }
        config = config.withFallback(ConfigFactory.parseResources(loader, "reference.conf"))
                .resolve();
        return ActorSystem.create(
                Behaviors.empty(),
                NAME,
                ActorSystemSetup.create(BootstrapSetup.create(config), SSLEngineProviderSetup.create(system -> tls)));
    }

    /** Leaves the cluster if it can, and frees the port. The others remove a member that goes without a word. */
    static void stop(ActorSystem<Void> system) throws InterruptedException {
        system.terminate();
        if (!awaitEnd(system, LEAVE_MILLIS)) {
            // Artery unbinds only after its streams have drained, which to a peer that is cut off can take minutes.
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

    /** Starts an actor under a name of its own. */
    public static <T> ActorRef<T> spawn(ActorSystem<?> system, Behavior<T> behavior, String kind) {
        return system.systemActorOf(behavior, kind + "-" + UUID.randomUUID(), Props.empty());
    }
}
