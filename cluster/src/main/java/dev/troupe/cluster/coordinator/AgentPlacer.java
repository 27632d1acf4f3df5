package dev.troupe.cluster.coordinator;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.cluster.protocol.Message.Halt;
import dev.troupe.cluster.protocol.Message.Stopped;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.runtime.CoordinatorServices;
import dev.troupe.state.run.AgentIds;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Places the agents that the run wants on the nodes that have room. */
final class AgentPlacer {
    /** A task that takes down every node that it touches must not do so for ever. */
    static final int MAX_FRUITLESS_LOSSES = AgentActor.MAX_RESTARTS + 1;

    /** One wish of the run to have an agent run until it rests. */
    static final class Order {
        private final Job.RunAgent job;
        private final CompletableFuture<AgentActor.Report> report = new CompletableFuture<>();
        private @Nullable WriteLease attempt;
        private @Nullable NodeConnection post;

        private Order(Job.RunAgent job) {
            this.job = job;
        }

        /** A lost node's agent counts as rested: the run still wants it, and so orders it again. */
        CompletableFuture<AgentActor.Report> report() {
            return report;
        }

        private String family() {
            return AgentIds.root(job.agent());
        }
    }

    private final CoordinatorServices home;
    private final BiConsumer<NodeConnection, String> dismisser;
    private final Set<Order> waiting = new LinkedHashSet<>();
    /** For each node, how many agents of each family it runs. */
    private final Map<NodeConnection, Map<String, Integer>> posts = new LinkedHashMap<>();

    /** For a family, the nodes that cannot call its model, and why. */
    private final Map<String, Map<NodeConnection, String>> declined = new HashMap<>();

    private final Map<String, String> lastNodes = new HashMap<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private final Map<String, Integer> losses = new HashMap<>();

    /** @param dismisser takes a node out of the run for good, with the reason */
    AgentPlacer(CoordinatorServices home, BiConsumer<NodeConnection, String> dismisser) {
        this.home = home;
        this.dismisser = dismisser;
    }

    synchronized void add(NodeConnection post) {
        if (!post.link().closed().isDone()) {
            posts.put(post, new HashMap<>());
            place();
        }
    }

    synchronized Order order(Job.RunAgent job) {
        Order order = new Order(job);
        waiting.add(order);
        place();
        return order;
    }

    /** From when this returns, the order's agent writes nothing more. */
    synchronized void withdraw(Order order) {
        waiting.remove(order);
        if (order.attempt != null && !order.report.isDone()) {
            order.attempt.revoke();
            requireNonNull(order.post).link().tell(new Halt(order.job.agent(), order.attempt.number()));
        }
    }

    /** The tasks that wait and that none of these nodes will take, each with the reason of one that declined, or "". */
    synchronized Map<String, String> unserved(Collection<NodeConnection> nodes) {
        Map<String, String> unserved = new LinkedHashMap<>();
        for (Order order : waiting) {
            Map<NodeConnection, String> reasons = declined.getOrDefault(order.family(), Map.of());
            if (reasons.keySet().containsAll(nodes)) {
                unserved.put(
                        order.family(),
                        nodes.stream()
                                .findFirst()
                                .map(post -> post.name() + ": " + reasons.get(post))
                                .orElse(""));
            }
        }
        return unserved;
    }

    private void place() {
        posts.keySet().removeIf(post -> post.link().closed().isDone());
        for (Order order : List.copyOf(waiting)) {
            choose(order.family()).filter(post -> waiting.remove(order)).ifPresent(post -> start(order, post));
        }
    }

    /** Beside its family, which needs no new slot; else where it was, which has its files; else where most is free. */
    private Optional<NodeConnection> choose(String family) {
        return posts.keySet().stream()
                .filter(post -> !declined.getOrDefault(family, Map.of()).containsKey(post))
                .filter(post ->
                        familiesOf(post).containsKey(family) || familiesOf(post).size() < post.slots())
                .min(Comparator.<NodeConnection, Boolean>comparing(
                                post -> !familiesOf(post).containsKey(family))
                        .thenComparing(post -> !post.name().equals(lastNodes.get(family)))
                        .thenComparingDouble(post -> (double) familiesOf(post).size() / post.slots()));
    }

    private Map<String, Integer> familiesOf(NodeConnection post) {
        return posts.getOrDefault(post, new HashMap<>());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every path ends in the order's report.
    private void start(Order order, NodeConnection post) {
        String agent = order.job.agent();
        int number = numbers.getOrDefault(agent, home.first().nodes().attempts(agent)) + 1;
        WriteLease attempt = new WriteLease(agent, number, home.journal(), home.gate());
        numbers.put(agent, number);
        lastNodes.put(order.family(), post.name());
        familiesOf(post).merge(order.family(), 1, Integer::sum);
        order.attempt = attempt;
        order.post = post;
        // Never on this thread, which holds the lock, nor on the journal's.
        post.run(order.job, attempt).whenCompleteAsync((stopped, failure) -> {
            // A node that is refused the events of a revoked attempt is not at fault.
            if (stopped != null && stopped.how() == Stopped.How.UNFIT && !attempt.isRevoked()) {
                dismisser.accept(post, stopped.reason());
            }
            attempt.close().thenRunAsync(() -> order.report.complete(finish(order, post, attempt, stopped)));
        });
    }

    /** @param stopped null if the node was lost */
    private synchronized AgentActor.Report finish(
            Order order, NodeConnection post, WriteLease attempt, @Nullable Stopped stopped) {
        String agent = order.job.agent();
        familiesOf(post).computeIfPresent(order.family(), (family, count) -> count == 1 ? null : count - 1);
        place();
        if (stopped != null && stopped.how() == Stopped.How.DECLINED) {
            declined.computeIfAbsent(order.family(), family -> new LinkedHashMap<>())
                    .put(post, stopped.reason());
        }
        if (stopped != null || attempt.isFruitful() || post.isDismissed()) {
            losses.remove(agent);
        } else if (losses.merge(agent, 1, Integer::sum) >= MAX_FRUITLESS_LOSSES) {
            losses.remove(agent);
            return new AgentActor.Crashed(
                    agent, "each time its node was lost before its next step, last " + post.name());
        }
        return stopped != null && stopped.how() == Stopped.How.CRASHED
                ? new AgentActor.Crashed(agent, "on " + post.name() + ": " + stopped.reason())
                : new AgentActor.Rested(agent);
    }
}
