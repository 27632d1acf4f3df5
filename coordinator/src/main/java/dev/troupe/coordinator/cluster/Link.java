package dev.troupe.coordinator.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.git.GitFailure;
import dev.troupe.config.UserError;
import dev.troupe.coordinator.cluster.Message.Done;
import dev.troupe.coordinator.cluster.Message.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.jspecify.annotations.Nullable;

/**
 * Requests and answers between a run and a node: in order, once each, and of any size. When it closes, on either side,
 * every open request fails. It is never reopened.
 */
final class Link {
    /** The link closed before the answer came. */
    static final class Closed extends RuntimeException {
        Closed() {
            super("the link between the coordinator and the node is closed");
        }
    }

    /** Hears the other side's messages in order, on an actor's thread. It must not block. */
    interface Handler {
        CompletableFuture<? extends Message> handle(Message message);
    }

    /** @param id of a request that wants an answer, or minus that in its answer, or 0 */
    record Frame(long id, Message message) implements Sendable {}

    static final CompletableFuture<Message> DONE = CompletableFuture.completedFuture(new Done());

    private final Map<Long, CompletableFuture<Message>> open = new ConcurrentHashMap<>();
    private final AtomicLong ids = new AtomicLong();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final Handler handler;
    private final CompletableFuture<ActorRef<LinkActor.Command>> actor = new CompletableFuture<>();

    Link(Handler handler) {
        this.handler = handler;
    }

    /** Sets it going. Call it before anything is sent. */
    ActorRef<LinkActor.Command> start(ActorSystem<?> system, Function<Link, Behavior<LinkActor.Command>> behavior) {
        actor.complete(ClusterSystem.spawn(system, behavior.apply(this), "link"));
        return actor.join();
    }

    void tell(Message message) {
        send(new Frame(0, message));
    }

    <A extends Message> CompletableFuture<A> ask(Message request, Class<A> answer) {
        long id = ids.incrementAndGet();
        CompletableFuture<Message> reply = new CompletableFuture<>();
        open.put(id, reply);
        send(new Frame(id, request));
        if (closed.isDone()) {
            failOpen();
        }
        return reply.thenApply(answer::cast);
    }

    /** Asks and waits. An interrupt ends the wait with a {@link CancellationException}. */
    <A extends Message> A call(Message request, Class<A> answer) {
        try {
            return ask(request, answer).get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private void send(Frame frame) {
        actor.join().tell(new LinkActor.Send(frame));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the other side.
    void receive(Frame frame) {
        if (closed.isDone()) {
            return;
        }
        if (frame.id() < 0) {
            answered(open.remove(-frame.id()), frame.message());
            return;
        }
        DONE.thenCompose(ignored -> handler.handle(frame.message())).whenComplete((answer, failure) -> {
            if (frame.id() > 0) {
                send(new Frame(-frame.id(), failure == null ? answer : failureOf(failure)));
            }
        });
    }

    private static void answered(@Nullable CompletableFuture<Message> reply, Message answer) {
        if (reply != null && answer instanceof Failure failure) {
            reply.completeExceptionally(
                    failure.plain() ? new UserError(failure.text()) : new IllegalStateException(failure.text()));
        } else if (reply != null) {
            reply.complete(answer);
        }
    }

    static Failure failureOf(Throwable failure) {
        Throwable cause = causeOf(failure);
        boolean plain = cause instanceof UserError || cause instanceof GitFailure;
        return new Failure(plain ? String.valueOf(cause.getMessage()) : cause.toString(), plain);
    }

    static Throwable causeOf(Throwable failure) {
        return failure instanceof CompletionException ? requireNonNullElse(failure.getCause(), failure) : failure;
    }

    /** Completes once nothing more is heard. */
    CompletableFuture<Void> closed() {
        return closed;
    }

    void close() {
        if (closed.complete(null)) {
            actor.join().tell(new LinkActor.Close());
            failOpen();
        }
    }

    private void failOpen() {
        for (Long id : List.copyOf(open.keySet())) {
            Optional.ofNullable(open.remove(id)).ifPresent(reply -> reply.completeExceptionally(new Closed()));
        }
    }
}
