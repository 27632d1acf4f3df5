package dev.troupe.cluster.membership;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.runtime.BlockingExecutors;
import dev.troupe.support.io.Threads;
import dev.troupe.support.text.HostPort;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.JoinSeedNodes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this process in its cluster. Pekko decides who is a member, and shuts down the actor system of a member that it
 * removes. This class then starts a new actor system and chooses its seed nodes.
 */
public final class Membership implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);

    private static final long POLL_MILLIS = 50;
    private static final long WATCH_MILLIS = 500;
    private static final Duration JOIN_TIME = Duration.ofSeconds(40);
    private static final Duration PROBE_INTERVAL = Duration.ofSeconds(10);

    /** A coordinator never founds a cluster. It also gives up sooner if no node answers, since a person is waiting. */
    public enum Role {
        NODE(Duration.ofSeconds(60)),
        COORDINATOR(Duration.ofSeconds(10));

        @SuppressWarnings("ImmutableEnumChecker")
        private final Duration answerTimeout;

        Role(Duration answerTimeout) {
            this.answerTimeout = answerTimeout;
        }
    }

    public interface Listener {
        /** Is called with each new actor system, once that has become a member. */
        void joined(ActorSystem<Void> system);

        /** Whether this process has work that would be cut off if it left the cluster to join another. */
        boolean isBusy();

        void notice(String text);
    }

    private final Role role;
    private final @Nullable HostPort listen;
    private final MutualTls tls;
    private final SeedNodes seedNodes;
    private final Listener listener;
    private final BlockingExecutors probeExecutors = new BlockingExecutors();
    private final Thread monitor = Threads.named("troupe-membership").newThread(this::stayJoined);
    private volatile @Nullable ActorSystem<Void> system;
    private volatile boolean closed;
    private String lastProblem = "";

    /** @param listen the address to listen on, or null for any port at the local address that reaches the cluster */
    public Membership(Role role, @Nullable HostPort listen, MutualTls tls, SeedNodes seedNodes, Listener listener) {
        this.role = role;
        this.listen = listen == null ? null : SeedNodes.checkListen(listen);
        this.tls = tls;
        this.seedNodes = seedNodes;
        this.listener = listener;
    }

    /** @throws UserError if no node answers, or if the cluster refuses this member */
    public void join() throws InterruptedException {
        boolean founds = role == Role.NODE
                && (seedNodes.given().isEmpty()
                        || seedNodes.given().stream().map(SeedNodes::resolved).anyMatch(this::isSelf));
        List<HostPort> found = awaitAnswer(founds);
        // A node with no --join is its own first seed, so that it can found a cluster while the others wait for it.
        List<HostPort> seeds =
                !founds ? found : seedNodes.given().isEmpty() ? withSelf(found).toList() : inOrder(found);
        if (!joinThrough(seeds)) {
            throw new UserError("a node answers at "
                    + Text.some(found.stream().map(HostPort::toString).toList(), 3)
                    + ", but the cluster did not take this member in. Check that --join is that node's --listen, and that"
                    + " every member can reach this one's.");
        }
        monitor.start();
    }

    private List<HostPort> awaitAnswer(boolean founds) throws InterruptedException {
        long deadline = System.nanoTime() + role.answerTimeout.toNanos();
        for (boolean first = true; ; first = false) {
            List<MutualTls.ProbeResult> answers = probe(Set.of());
            List<HostPort> found = answering(answers);
            Optional<MutualTls.ProbeResult> refusal = answers.stream()
                    .filter(answer -> answer.refused()
                            && seedNodes.given().stream()
                                    .map(SeedNodes::resolved)
                                    .anyMatch(answer.address()::equals))
                    .findFirst();
            if (found.isEmpty() && refusal.isPresent()) {
                throw new UserError(requireNonNull(refusal.get().problem()));
            }
            if (founds || !found.isEmpty()) {
                return found;
            }
            String problem = answers.isEmpty()
                    ? "--join names only this member's own address"
                    : answers.get(0).problem();
            if (answers.isEmpty() || System.nanoTime() > deadline) {
                throw new UserError(problem + ". Start one with troupe node, or check --join."
                        + (role == Role.NODE ? "" : " To run on this machine alone, pass --cluster off."));
            }
            if (first) {
                listener.notice("Waiting, since " + problem + ".");
            }
            Thread.sleep(WATCH_MILLIS);
        }
    }

    private List<MutualTls.ProbeResult> probe(Set<HostPort> except) {
        List<CompletableFuture<MutualTls.ProbeResult>> answers = seedNodes.all().stream()
                .map(SeedNodes::resolved)
                .distinct()
                .filter(peer -> !isSelf(peer) && !except.contains(peer))
                .map(peer -> probeExecutors.slowly(() -> tls.probe(peer)))
                .toList();
        return answers.stream().map(CompletableFuture::join).toList();
    }

    private static List<HostPort> answering(List<MutualTls.ProbeResult> answers) {
        return answers.stream()
                .filter(answer -> answer.problem() == null)
                .map(MutualTls.ProbeResult::address)
                .toList();
    }

    private boolean isSelf(HostPort address) {
        return address.equals(listen);
    }

    private Stream<HostPort> withSelf(List<HostPort> others) {
        return Stream.concat(Stream.of(requireNonNull(listen)), others.stream());
    }

    /** Only the first seed may found a cluster, so nodes that start together must agree on which that is. */
    private List<HostPort> inOrder(List<HostPort> others) {
        return withSelf(others).sorted(Comparator.comparing(HostPort::toString)).toList();
    }

    /** Starts an actor system, and returns whether it became a member. If it did not, the system is stopped again. */
    private boolean joinThrough(List<HostPort> seeds) throws InterruptedException {
        HostPort address = SeedNodes.checkListen(listen == null ? SeedNodes.localAddressFor(seeds.get(0)) : listen);
        ActorSystem<Void> fresh = ClusterSystem.start(address, role.name(), tls);
        system = fresh;
        Cluster cluster = Cluster.get(fresh);
        cluster.manager()
                .tell(new JoinSeedNodes(
                        seeds.stream().map(ClusterSystem::addressOf).toList()));
        long deadline = System.nanoTime() + JOIN_TIME.toNanos();
        while (!closed && !cluster.isTerminated() && System.nanoTime() < deadline) {
            if (isMember(cluster)) {
                listener.joined(fresh);
                return true;
            }
            Thread.sleep(POLL_MILLIS);
        }
        leave();
        return false;
    }

    private static boolean isMember(Cluster cluster) {
        MemberStatus status = cluster.selfMember().status();
        return !cluster.isTerminated() && (status.equals(MemberStatus.up()) || status.equals(MemberStatus.weaklyUp()));
    }

    private void stayJoined() {
        try {
            while (!closed) {
                Set<HostPort> leftBehind = watch(Cluster.get(requireNonNull(system)));
                leave();
                while (!closed && !rejoin(leftBehind)) {
                    leftBehind = Set.of();
                    Thread.sleep(WATCH_MILLIS);
                }
            }
        } catch (InterruptedException | RejectedExecutionException closing) {
            // The process is closing, and close() leaves the cluster.
        }
    }

    private boolean rejoin(Set<HostPort> leftBehind) throws InterruptedException {
        List<HostPort> found = answering(probe(leftBehind));
        try {
            return (role == Role.NODE || !found.isEmpty()) && joinThrough(role == Role.NODE ? inOrder(found) : found);
        } catch (RuntimeException e) {
            String problem = "Cannot join the cluster yet: " + e.getMessage();
            if (!problem.equals(lastProblem)) {
                LOG.warn("Joining the cluster failed.", e);
                listener.notice(problem);
            }
            lastProblem = problem;
            return false;
        }
    }

    /**
     * Waits until this member has to join again. A node that was cut off founds a cluster of its own. It leaves that
     * cluster when at least as many known nodes answer from outside it as are in it.
     *
     * @return the nodes of the cluster that it leaves on purpose, through which it must not join again
     */
    private Set<HostPort> watch(Cluster cluster) throws InterruptedException {
        long nextProbe = System.nanoTime() + PROBE_INTERVAL.toNanos();
        while (isMember(cluster)) {
            Set<HostPort> nodes = nodesOf(cluster);
            seedNodes.remember(nodes);
            if (role == Role.COORDINATOR && nodes.isEmpty()) {
                // The coordinator must leave, because a restarted node founds a new cluster and would never find this
                // one.
                return nodes;
            }
            if (role == Role.NODE && !listener.isBusy() && System.nanoTime() > nextProbe) {
                // The interval is random, or two lone nodes could leave for each other at the same moment again and
                // again.
                nextProbe = System.nanoTime()
                        + ThreadLocalRandom.current().nextLong(PROBE_INTERVAL.toNanos() / 2, PROBE_INTERVAL.toNanos());
                if (isOutnumbered(cluster, nodes)) {
                    listener.notice("Found the rest of the cluster, and will join it.");
                    return nodes;
                }
            }
            Thread.sleep(WATCH_MILLIS);
        }
        if (!closed) {
            listener.notice("Lost touch with the cluster, and will join it again.");
        }
        return Set.of();
    }

    /** A joining node answers a moment before it is a member, so the nodes outside are counted again after a pause. */
    private boolean isOutnumbered(Cluster cluster, Set<HostPort> nodes) throws InterruptedException {
        if (answering(probe(nodes)).size() < nodes.size()) {
            return false;
        }
        Thread.sleep(PROBE_INTERVAL.toMillis() / 2);
        Set<HostPort> now = nodesOf(cluster);
        return answering(probe(now)).size() >= now.size() && !listener.isBusy();
    }

    private static Set<HostPort> nodesOf(Cluster cluster) {
        Set<HostPort> nodes = new LinkedHashSet<>();
        for (Member member : cluster.state().getMembers()) {
            if (member.hasRole(Role.NODE.name())) {
                nodes.add(ClusterSystem.of(member.address()));
            }
        }
        return nodes;
    }

    private void leave() throws InterruptedException {
        ActorSystem<Void> old = system;
        if (old != null) {
            ClusterSystem.stop(old);
        }
    }

    @Override
    public void close() {
        closed = true;
        monitor.interrupt();
        try {
            leave();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
