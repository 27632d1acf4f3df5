package dev.troupe.cluster.membership;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.runtime.BlockingExecutors;
import dev.troupe.config.settings.HostPort;
import dev.troupe.support.io.Threads;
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

/**
 * Keeps this process in its cluster. Pekko decides who is a member, and shuts down the actor system of one that is
 * downed. This starts a new one and chooses its seed nodes.
 */
public final class Membership implements AutoCloseable {
    private static final long POLL_MILLIS = 50;
    private static final long WATCH_MILLIS = 500;
    private static final Duration JOIN_TIME = Duration.ofSeconds(40);
    private static final Duration LOOK_AROUND = Duration.ofSeconds(10);

    /** A coordinator never founds a cluster, and waits less for a first answer, since a person waits for it. */
    public enum Role {
        NODE(Duration.ofSeconds(60)),
        COORDINATOR(Duration.ofSeconds(10));

        @SuppressWarnings("ImmutableEnumChecker")
        private final Duration patience;

        Role(Duration patience) {
            this.patience = patience;
        }
    }

    public interface Owner {
        /** Called with each new actor system, once it is a member. */
        void joined(ActorSystem<Void> system);

        /** Whether it has work that joining anew would cut off. */
        boolean isBusy();

        void say(String news);
    }

    private final Role role;
    private final @Nullable HostPort listen;
    private final MutualTls tls;
    private final SeedNodes peers;
    private final Owner owner;
    private final BlockingExecutors knockers = new BlockingExecutors();
    private final Thread keeper = Threads.named("troupe-membership").newThread(this::keep);
    private volatile @Nullable ActorSystem<Void> system;
    private volatile boolean closed;
    private String lastProblem = "";

    /** @param listen null for any port at the address that faces the cluster */
    public Membership(Role role, @Nullable HostPort listen, MutualTls tls, SeedNodes peers, Owner owner) {
        this.role = role;
        this.listen = listen == null ? null : SeedNodes.checkListen(listen);
        this.tls = tls;
        this.peers = peers;
        this.owner = owner;
    }

    /** @throws UserError if no node answers, or if the cluster refuses this member */
    public void join() throws InterruptedException {
        boolean founds = role == Role.NODE
                && (peers.given().isEmpty()
                        || peers.given().stream().map(SeedNodes::resolved).anyMatch(this::isSelf));
        List<HostPort> found = awaitAnswer(founds);
        // With no --join it must be able to found a cluster even if the nodes that answer are waiting for it.
        List<HostPort> seeds =
                !founds ? found : peers.given().isEmpty() ? withSelf(found).toList() : inOrder(found);
        if (!enter(seeds)) {
            throw new UserError("a node answers at "
                    + Text.some(found.stream().map(HostPort::toString).toList(), 3)
                    + ", but the cluster did not take this member in. Check that --join is that node's --listen, and that"
                    + " every member can reach this one's.");
        }
        keeper.start();
    }

    private List<HostPort> awaitAnswer(boolean founds) throws InterruptedException {
        long deadline = System.nanoTime() + role.patience.toNanos();
        for (boolean first = true; ; first = false) {
            List<MutualTls.Answer> answers = knock(Set.of());
            List<HostPort> found = answering(answers);
            Optional<MutualTls.Answer> refusal = answers.stream()
                    .filter(answer -> answer.refused()
                            && peers.given().stream().map(SeedNodes::resolved).anyMatch(answer.address()::equals))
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
                owner.say("Waiting, since " + problem + ".");
            }
            Thread.sleep(WATCH_MILLIS);
        }
    }

    private List<MutualTls.Answer> knock(Set<HostPort> except) {
        List<CompletableFuture<MutualTls.Answer>> answers = peers.all().stream()
                .map(SeedNodes::resolved)
                .distinct()
                .filter(peer -> !isSelf(peer) && !except.contains(peer))
                .map(peer -> knockers.slowly(() -> tls.knock(peer)))
                .toList();
        return answers.stream().map(CompletableFuture::join).toList();
    }

    private static List<HostPort> answering(List<MutualTls.Answer> answers) {
        return answers.stream()
                .filter(answer -> answer.problem() == null)
                .map(MutualTls.Answer::address)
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

    /** Returns whether it became a member. If not, no actor system is left. */
    private boolean enter(List<HostPort> seeds) throws InterruptedException {
        HostPort address = SeedNodes.checkListen(listen == null ? SeedNodes.facing(seeds.get(0)) : listen);
        ActorSystem<Void> fresh = ClusterSystem.start(address, role.name(), tls);
        system = fresh;
        Cluster cluster = Cluster.get(fresh);
        cluster.manager()
                .tell(new JoinSeedNodes(
                        seeds.stream().map(ClusterSystem::addressOf).toList()));
        long deadline = System.nanoTime() + JOIN_TIME.toNanos();
        while (!closed && !cluster.isTerminated() && System.nanoTime() < deadline) {
            if (isIn(cluster)) {
                owner.joined(fresh);
                return true;
            }
            Thread.sleep(POLL_MILLIS);
        }
        leave();
        return false;
    }

    private static boolean isIn(Cluster cluster) {
        MemberStatus status = cluster.selfMember().status();
        return !cluster.isTerminated() && (status.equals(MemberStatus.up()) || status.equals(MemberStatus.weaklyUp()));
    }

    private void keep() {
        try {
            while (!closed) {
                Set<HostPort> island = watch(Cluster.get(requireNonNull(system)));
                leave();
                while (!closed && !reenter(island)) {
                    island = Set.of();
                    Thread.sleep(WATCH_MILLIS);
                }
            }
        } catch (InterruptedException | RejectedExecutionException closing) {
            // close() has the last word.
        }
    }

    private boolean reenter(Set<HostPort> island) throws InterruptedException {
        List<HostPort> found = answering(knock(island));
        try {
            return (role == Role.NODE || !found.isEmpty()) && enter(role == Role.NODE ? inOrder(found) : found);
        } catch (RuntimeException e) {
            String problem = "Cannot join the cluster yet: " + e.getMessage();
            if (!problem.equals(lastProblem)) {
                owner.say(problem);
            }
            lastProblem = problem;
            return false;
        }
    }

    /**
     * Waits until this member has to join anew. A node that was cut off founds a cluster of its own, and leaves it when
     * as many of its old peers answer from outside.
     *
     * @return the nodes that it leaves behind on purpose
     */
    private Set<HostPort> watch(Cluster cluster) throws InterruptedException {
        long nextLook = System.nanoTime() + LOOK_AROUND.toNanos();
        while (isIn(cluster)) {
            Set<HostPort> nodes = nodesOf(cluster);
            peers.meet(nodes);
            if (role == Role.COORDINATOR && nodes.isEmpty()) {
                // A node that is started again founds a new cluster, and would never find this one.
                return nodes;
            }
            if (role == Role.NODE && !owner.isBusy() && System.nanoTime() > nextLook) {
                // Two lone nodes that looked at the same moment would leave for each other again and again.
                nextLook = System.nanoTime()
                        + ThreadLocalRandom.current().nextLong(LOOK_AROUND.toNanos() / 2, LOOK_AROUND.toNanos());
                if (isOutnumbered(cluster, nodes)) {
                    owner.say("Found the rest of the cluster, and will join it.");
                    return nodes;
                }
            }
            Thread.sleep(WATCH_MILLIS);
        }
        if (!closed) {
            owner.say("Lost touch with the cluster, and will join it again.");
        }
        return Set.of();
    }

    /** A node answers a moment before it joins, so it counts as outside only if it still is after that moment. */
    private boolean isOutnumbered(Cluster cluster, Set<HostPort> nodes) throws InterruptedException {
        if (answering(knock(nodes)).size() < nodes.size()) {
            return false;
        }
        Thread.sleep(LOOK_AROUND.toMillis() / 2);
        Set<HostPort> now = nodesOf(cluster);
        return answering(knock(now)).size() >= now.size() && !owner.isBusy();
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
        keeper.interrupt();
        try {
            leave();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
