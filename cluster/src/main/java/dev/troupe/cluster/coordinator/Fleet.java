package dev.troupe.cluster.coordinator;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.runtime.Throwables;
import dev.troupe.cluster.membership.Membership;
import dev.troupe.cluster.membership.MutualTls;
import dev.troupe.cluster.membership.SeedNodes;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.LinkActor;
import dev.troupe.cluster.protocol.NodeDirectory;
import dev.troupe.cluster.protocol.ProtocolVersion;
import dev.troupe.config.settings.HostPort;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.runtime.CoordinatorServices;
import dev.troupe.coordinator.runtime.Worker;
import dev.troupe.coordinator.runtime.WorkerNodes;
import dev.troupe.state.event.RunEvent.NodeJoined;
import dev.troupe.state.event.RunEvent.NodeLeft;
import dev.troupe.state.run.AgentIds;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Threads;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.UserError;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;

/** The nodes of a cluster as one run uses them. They may come and go at any time. */
public final class Fleet implements WorkerNodes {
    private static final long TICK_MILLIS = 250;
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** After a node has turned the run down, so long is left for one that can serve it to show up. */
    private static final long REFUSED_MILLIS = 5000;

    private final long outageMillis;
    private final Membership membership;
    private final Consumer<String> notice;
    private final ScheduledExecutorService clock =
            Executors.newSingleThreadScheduledExecutor(Threads.named("troupe-fleet"));

    // All below belong to the clock's thread, but for the dispatcher.
    private final Map<ActorRef<LinkActor.Hello>, NodeConnection> posts = new LinkedHashMap<>();
    private final Map<ActorRef<LinkActor.Hello>, Long> retryAt = new HashMap<>();
    private final Map<ActorRef<LinkActor.Hello>, String> refusals = new LinkedHashMap<>();
    private Set<ActorRef<LinkActor.Hello>> listed = Set.of();
    private @Nullable ActorSystem<Void> system;
    private @Nullable Serving serving;
    private long servedAt;
    private boolean lostOne;

    private final CompletableFuture<AgentPlacer> dispatcher = new CompletableFuture<>();

    private record Serving(CoordinatorServices home, RepositoryServer origin) {}

    private Fleet(Path folder, Settings settings, Collection<String> known, Consumer<String> notice) {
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
                new Owner());
    }

    /**
     * @param known nodes that have served this run, for when those of {@code --join} are gone
     * @throws UserError if the cluster cannot be reached, or refuses this member
     */
    public static Fleet join(Path folder, Settings settings, Collection<String> known, Consumer<String> notice) {
        Fleet fleet = new Fleet(folder, settings, known, notice);
        try {
            fleet.membership.join();
            return fleet;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            fleet.close();
            throw new UserError("joining the cluster was interrupted.", e);
        } catch (RuntimeException e) {
            fleet.close();
            throw e;
        }
    }

    @Override
    public Worker worker(Worker local) {
        Worker remote = new RemoteWorker(dispatcher);
        return (job, supervisor) -> (takes(job.agent()) ? remote : local).behavior(job, supervisor);
    }

    /** Offers the run to every node, now and as they come. */
    @SuppressWarnings("FutureReturnValueIgnored") // It ticks until the fleet is closed.
    @Override
    public void serve(CoordinatorServices home) {
        Folders.delete(NodeConnection.parcelsOf(home));
        dispatcher.complete(new AgentPlacer(home, this::dismiss));
        later(() -> {
            serving = new Serving(
                    home,
                    new RepositoryServer(home.resources(), home.first().start().base()));
            servedAt = System.nanoTime();
        });
        clock.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** The planner, the answer and a chat belong to the person's own machine. */
    private static boolean takes(String agent) {
        return !List.of(AgentIds.PLANNER, AgentIds.ANSWER, AgentIds.CHAT).contains(AgentIds.root(agent));
    }

    private void later(Runnable work) {
        try {
            clock.execute(work);
        } catch (RejectedExecutionException closed) {
            // The run is over.
        }
    }

    private void tick() {
        if (serving == null) {
            return;
        }
        long now = System.nanoTime();
        for (ActorRef<LinkActor.Hello> node : listed) {
            if (!posts.containsKey(node) && !refusals.containsKey(node) && now - retryAt.getOrDefault(node, now) >= 0) {
                open(node, serving);
            }
        }
        pauseIfUnserved(serving.home(), now);
    }

    private void pauseIfUnserved(CoordinatorServices home, long now) {
        Map<String, String> unserved = dispatcher.join().unserved(posts.values());
        servedAt = unserved.isEmpty() ? now : servedAt;
        Optional<String> refusal = Stream.concat(
                        unserved.entrySet().stream()
                                .filter(task -> !task.getValue().isEmpty())
                                .map(task -> "the task " + task.getKey() + ". " + task.getValue()),
                        listed.stream().filter(refusals::containsKey).map(node -> "the run. " + refusals.get(node)))
                .findFirst();
        long idleMillis = TimeUnit.NANOSECONDS.toMillis(now - servedAt);
        // A node that has served and was lost may be back soon.
        if (idleMillis > (refusal.isPresent() && !lostOne ? REFUSED_MILLIS : Math.max(outageMillis, REFUSED_MILLIS))) {
            home.pauser()
                    .accept(refusal.map(reason -> "No node can serve " + reason)
                            .orElse("No node has been reachable for " + Durations.rounded(idleMillis)
                                    + ". Start one and resume, or resume with --cluster off."));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void open(ActorRef<LinkActor.Hello> node, Serving run) {
        NodeConnection post = new NodeConnection(run.home(), run.origin());
        CompletableFuture<NodeJoined> ready;
        try {
            ready = post.open(requireNonNull(system), node);
        } catch (IllegalStateException | RejectedExecutionException shuttingDown) {
            return;
        }
        posts.put(node, post);
        ready.whenComplete((joined, failure) -> later(() -> {
            if (failure != null && !(Throwables.causeOf(failure) instanceof Link.Closed)) {
                dismiss(post, Link.describe(failure));
            } else if (failure == null && !post.link().closed().isDone()) {
                run.home()
                        .recorder()
                        .add(joined)
                        .thenRunAsync(() -> dispatcher.join().add(post));
            }
        }));
        post.link()
                .closed()
                .thenRun(() -> later(() -> {
                    posts.remove(node);
                    retryAt.put(node, System.nanoTime() + RETRY_NANOS);
                    if (!refusals.containsKey(node) && post.slots() > 0) {
                        lostOne = true;
                        run.home().recorder().add(new NodeLeft(post.name(), "it was stopped or lost"));
                    }
                }));
    }

    /** The link closes at once, so that nothing more is placed there. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void dismiss(NodeConnection post, String reason) {
        later(() -> posts.forEach((node, open) -> {
            if (open.equals(post) && refusals.putIfAbsent(node, post.name() + ": " + reason) == null) {
                requireNonNull(serving).home().recorder().add(new NodeLeft(post.name(), reason));
            }
        }));
        post.dismiss();
    }

    @Override
    public void close() {
        later(() -> posts.values().forEach(post -> post.link().close()));
        clock.shutdown();
        membership.close();
    }

    private final class Owner implements Membership.Owner {
        @Override
        public void joined(ActorSystem<Void> joined) {
            later(() -> {
                system = joined;
                listed = Set.of();
            });
            NodeDirectory.follow(
                    joined,
                    nodes -> later(() -> {
                        listed = nodes;
                        tick();
                    }));
        }

        @Override
        public boolean isBusy() {
            return true;
        }

        @Override
        public void say(String news) {
            notice.accept(news);
        }
    }
}
