package dev.troupe.cluster.coordinator;

import dev.troupe.cluster.membership.Membership;
import dev.troupe.cluster.membership.MutualTls;
import dev.troupe.cluster.membership.SeedNodes;
import dev.troupe.cluster.protocol.NodeDirectory;
import dev.troupe.cluster.protocol.ProtocolVersion;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.runtime.BackgroundActorSystem;
import dev.troupe.coordinator.runtime.CoordinatorServices;
import dev.troupe.coordinator.runtime.Worker;
import dev.troupe.coordinator.runtime.WorkerNodes;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.run.AgentIds;
import dev.troupe.support.io.Folders;
import dev.troupe.support.text.HostPort;
import dev.troupe.support.text.UserError;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;

/** A run's way into a cluster. It joins the cluster, starts the run's {@link Fleet}, and tells it which nodes exist. */
public final class ClusterNodes implements WorkerNodes {
    /** These agents always run on the user's own machine, and so do their delegates. */
    private static final List<String> LOCAL_AGENTS = List.of(AgentIds.PLANNER, AgentIds.ANSWER, AgentIds.CHAT);

    private final long outageMillis;
    private final Membership membership;
    private final Consumer<String> notice;
    private @Nullable ActorRef<Fleet.Command> fleet;

    /** The cluster is joined before the run starts, so the latest listing is kept for the fleet. */
    private Fleet.@Nullable NodesListed listing;

    private ClusterNodes(Path folder, Settings settings, Collection<String> known, Consumer<String> notice) {
        List<HostPort> given = settings.addresses(Option.JOIN);
        if (given.isEmpty()) {
            throw new UserError("--cluster needs the address of one of its nodes, as in: --join 10.0.0.5:7355");
        }
        String listen = settings.text(Option.LISTEN);
        this.outageMillis = settings.amount(Option.OUTAGE_TIME);
        this.notice = notice;
        this.membership = new Membership(
                Membership.Role.COORDINATOR,
                listen == null ? null : HostPort.parse(listen),
                new MutualTls(folder, ProtocolVersion.current()),
                new SeedNodes(given, known.stream().map(HostPort::parse).toList(), null),
                new MembershipListener());
    }

    /**
     * @param known the nodes that have served this run, which are tried if those of {@code --join} are gone
     * @throws UserError if the cluster cannot be reached, or refuses this member
     */
    public static ClusterNodes join(Path folder, Settings settings, Collection<String> known, Consumer<String> notice) {
        ClusterNodes nodes = new ClusterNodes(folder, settings, known, notice);
        try {
            nodes.membership.join();
            return nodes;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            nodes.close();
            throw new UserError("joining the cluster was interrupted.", e);
        } catch (RuntimeException e) {
            nodes.close();
            throw e;
        }
    }

    @Override
    public synchronized Worker serve(CoordinatorServices services, BackgroundActorSystem actors, Worker local) {
        Folders.delete(NodeConnection.transferFolder(services));
        fleet = actors.spawn(Fleet.create(services, outageMillis), "fleet");
        if (listing != null) {
            fleet.tell(listing);
        }
        Worker remote = new RemoteWorker(fleet, services);
        return (job, supervisor) -> (isLocal(job) ? local : remote).behavior(job, supervisor);
    }

    private static boolean isLocal(Job.RunAgent job) {
        return LOCAL_AGENTS.contains(AgentIds.root(job.agent())) || job.duty() == Assignment.Duty.REVIEW;
    }

    private synchronized void onListing(Fleet.NodesListed latest) {
        listing = latest;
        tellFleet(latest);
    }

    private synchronized void tellFleet(Fleet.Command command) {
        if (fleet != null) {
            fleet.tell(command);
        }
    }

    @Override
    public void close() {
        tellFleet(new Fleet.Close());
        membership.close();
    }

    private final class MembershipListener implements Membership.Listener {
        @Override
        public void joined(ActorSystem<Void> system) {
            NodeDirectory.subscribe(system, nodes -> onListing(new Fleet.NodesListed(system, nodes)));
        }

        @Override
        public boolean isBusy() {
            return true;
        }

        @Override
        public void notice(String text) {
            notice.accept(text);
        }
    }
}
