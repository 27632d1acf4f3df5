package dev.troupe.cluster.protocol;

import dev.troupe.agent.runtime.Throwables;
import dev.troupe.cluster.membership.ClusterSystem;
import dev.troupe.cluster.protocol.Message.CancelRequest;
import dev.troupe.cluster.protocol.Message.Done;
import dev.troupe.cluster.protocol.Message.Failure;
import dev.troupe.support.log.Unawaited;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries requests and answers between a run and a node. Messages may have any size, and each arrives once and in
 * order. When either side closes the link, every pending request fails. A link is never reopened.
 */
public final class Link {
    private static final Logger LOG = LoggerFactory.getLogger(Link.class);

    /** The link closed before the answer came. */
    public static final class Closed extends RuntimeException {
        public Closed() {
            super("the link between the coordinator and the node is closed");
        }
    }

    /** The other side received the request, but could not carry it out. */
    public static final class Rejected extends RuntimeException {
        Rejected(String reason) {
            super(reason);
        }
    }

    /**
     * Handles the other side's messages in order. It runs on an actor's thread, and must not block. The future that it
     * returns is cancelled if the other side stops waiting for the answer.
     */
    public interface Handler {
        CompletableFuture<? extends Message> handle(Message message);
    }

    /**
     * @param id positive for a request, the negative of that for its answer, and 0 for a message that needs no answer
     */
    record Frame(long id, Message message) implements Sendable {}

    public static final CompletableFuture<Message> DONE = CompletableFuture.completedFuture(new Done());

    private final Map<Long, CompletableFuture<Message>> pending = new ConcurrentHashMap<>();
    private final Map<Long, CompletableFuture<?>> serving = new ConcurrentHashMap<>();
    private final AtomicLong ids = new AtomicLong();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final Handler handler;
    private final CompletableFuture<ActorRef<LinkActor.Command>> actor = new CompletableFuture<>();

    public Link(Handler handler) {
        this.handler = handler;
    }

    /** Starts the link's actor. Call it before anything is sent. */
    public ActorRef<LinkActor.Command> start(
            ActorSystem<?> system, Function<Link, Behavior<LinkActor.Command>> behavior) {
        actor.complete(ClusterSystem.spawn(system, behavior.apply(this), "link"));
        return actor.join();
    }

    public void tell(Message message) {
        send(new Frame(0, message));
    }

    public <A extends Message> CompletableFuture<A> ask(Message request, Class<A> answer) {
        return ask(ids.incrementAndGet(), request, answer);
    }

    private <A extends Message> CompletableFuture<A> ask(long id, Message request, Class<A> answer) {
        CompletableFuture<Message> reply = new CompletableFuture<>();
        pending.put(id, reply);
        send(new Frame(id, request));
        if (closed.isDone()) {
            failPending();
        }
        return reply.thenApply(answer::cast);
    }

    /** Asks and waits. An interrupt stops the work on the other side, and throws a {@link CancellationException}. */
    public <A extends Message> A call(Message request, Class<A> answer) {
        long id = ids.incrementAndGet();
        try {
            return ask(id, request, answer).get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            tell(new CancelRequest(id));
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private void send(Frame frame) {
        actor.join().tell(new LinkActor.Send(frame));
    }

    void receive(Frame frame) {
        if (closed.isDone()) {
            return;
        }
        if (frame.id() < 0) {
            answered(pending.remove(-frame.id()), frame.message());
        } else if (frame.message() instanceof CancelRequest cancel) {
            Optional.ofNullable(serving.get(cancel.request())).ifPresent(work -> work.cancel(true));
        } else if (frame.id() == 0) {
            Unawaited.logFailure("Handling " + frame.message().getClass().getSimpleName(), handle(frame.message()));
        } else {
            CompletableFuture<? extends Message> work = handle(frame.message());
            serving.put(frame.id(), work);
            Unawaited.logFailure(
                    "Answering a request",
                    work.handle((answer, failure) -> failure == null ? answer : refusal(frame.message(), failure))
                            .thenAccept(answer -> {
                                serving.remove(frame.id());
                                send(new Frame(-frame.id(), answer));
                            }));
        }
    }

    /** The other side gets only the failure's text, so its stack trace goes to this side's log. */
    private static Message refusal(Message request, Throwable failure) {
        Throwable cause = Throwables.causeOf(failure);
        if (!(cause instanceof CancellationException || cause instanceof Closed)) {
            LOG.warn("The request {} failed.", request.getClass().getSimpleName(), cause);
        }
        return new Failure(describe(failure));
    }

    private CompletableFuture<? extends Message> handle(Message message) {
        try {
            return handler.handle(message);
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static void answered(@Nullable CompletableFuture<Message> reply, Message answer) {
        if (reply != null && answer instanceof Failure failure) {
            reply.completeExceptionally(new Rejected(failure.text()));
        } else if (reply != null) {
            reply.complete(answer);
        }
    }

    /** Describes a failure for the user. For a rejected request, that is the other side's reason. */
    public static String describe(Throwable failure) {
        Throwable cause = Throwables.causeOf(failure);
        return cause instanceof Rejected ? String.valueOf(cause.getMessage()) : Throwables.textOf(cause);
    }

    /** Completes once the link is closed and no further message is handled. */
    public CompletableFuture<Void> closed() {
        return closed;
    }

    public void close() {
        if (closed.complete(null)) {
            actor.join().tell(new LinkActor.Close());
            serving.values().forEach(work -> work.cancel(true));
            failPending();
        }
    }

    private void failPending() {
        for (Long id : List.copyOf(pending.keySet())) {
            Optional.ofNullable(pending.remove(id)).ifPresent(reply -> reply.completeExceptionally(new Closed()));
        }
    }
}
