package dev.troupe.cluster.protocol;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.delivery.ConsumerController;
import org.apache.pekko.actor.typed.delivery.ProducerController;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.jspecify.annotations.Nullable;

/**
 * One end of a {@link Link}. Artery may drop a message, so frames go through Pekko's reliable delivery, which resends,
 * orders and chunks them. It stops when the other end does, or when the cluster removes the other member.
 */
public final class LinkActor extends AbstractBehavior<LinkActor.Command> {
    private static final Duration RETRY = Duration.ofSeconds(1);

    public sealed interface Command {}

    /**
     * Introduces one end of a link. The coordinator sends it to an actor of the {@link NodeDirectory}, and the node
     * sends its own in reply.
     */
    public record Hello(String name, ActorRef<Command> end, ActorRef<ConsumerController.Command<Link.Frame>> consumer)
            implements Command, Sendable {}

    record Send(Link.Frame frame) implements Command {}

    record Close() implements Command {}

    /** Sends the hello again, because the first one or its reply may have been dropped. */
    public record ResendHello() implements Command {}

    private record Demand(ProducerController.RequestNext<Link.Frame> next) implements Command {}

    private record Arrived(ConsumerController.Delivery<Link.Frame> delivery) implements Command {}

    private final Link link;
    private final TimerScheduler<Command> timers;
    private final ActorRef<? super Hello> peer;
    private final Hello hello;
    private final Consumer<String> onPeerName;
    private final ActorRef<ProducerController.Command<Link.Frame>> producer;
    private final Deque<Link.Frame> outbox = new ArrayDeque<>();
    private @Nullable ActorRef<Link.Frame> demand;
    private boolean connected;

    private LinkActor(
            ActorContext<Command> context,
            TimerScheduler<Command> timers,
            Link link,
            String name,
            ActorRef<? super Hello> peer,
            Consumer<String> onPeerName) {
        super(context);
        this.link = link;
        this.timers = timers;
        this.peer = peer;
        this.onPeerName = onPeerName;
        ActorRef<ConsumerController.Command<Link.Frame>> consumer =
                context.spawn(ConsumerController.create(), "consumer");
        consumer.tell(new ConsumerController.Start<>(
                context.messageAdapter(ConsumerController.deliveryClass(), Arrived::new)));
        producer = context.spawn(ProducerController.create(Link.Frame.class, "link", Optional.empty()), "producer");
        producer.tell(new ProducerController.Start<>(
                context.messageAdapter(ProducerController.requestNextClass(), Demand::new)));
        hello = new Hello(name, context.getSelf(), consumer);
        Stream.of(consumer, producer, peer).forEach(actor -> context.watchWith(actor, new Close()));
        timers.startTimerWithFixedDelay(new ResendHello(), RETRY);
        peer.tell(hello);
    }

    /**
     * @param name the name of this side, which is a run's id or a node's address
     * @param onPeerName receives the other side's name
     */
    public static Behavior<Command> create(
            Link link, String name, ActorRef<? super Hello> peer, Consumer<String> onPeerName) {
        return Behaviors.setup(context ->
                Behaviors.withTimers(timers -> new LinkActor(context, timers, link, name, peer, onPeerName)));
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Close.class, close -> Behaviors.stopped())
                .onAnyMessage(this::onCommand)
                .onSignal(PostStop.class, signal -> {
                    link.close();
                    return this;
                })
                .build();
    }

    private Behavior<Command> onCommand(Command command) {
        if (command instanceof Send send) {
            outbox.add(send.frame());
        } else if (command instanceof Demand next) {
            demand = next.next().sendNextTo();
        } else if (command instanceof Arrived arrived) {
            link.receive(arrived.delivery().message());
            arrived.delivery().confirmTo().tell(ConsumerController.confirmed());
        } else if (command instanceof ResendHello) {
            peer.tell(hello);
        } else if (command instanceof Hello theirs && !connected) {
            connected = true;
            timers.cancelAll();
            getContext().watchWith(theirs.end(), new Close());
            producer.tell(new ProducerController.RegisterConsumer<>(theirs.consumer()));
            onPeerName.accept(theirs.name());
        }
        if (demand != null && !outbox.isEmpty()) {
            demand.tell(outbox.remove());
            demand = null;
        }
        return this;
    }
}
