package dev.troupe.agent.runtime;

import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentLoop;
import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.loop.FeedSnapshot;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.EventLog;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.PreRestart;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one agent's {@link AgentLoop} on the real journal and effects. After a crash it restarts with a new loop, which
 * loads the agent from the journal, up to {@link #MAX_RESTARTS} times.
 *
 * <p>The loop waits for one outcome at a time, and can only crash while it takes that outcome. So a restarted actor
 * never gets a message that was meant for its predecessor.
 */
public final class AgentActor extends AbstractBehavior<AgentActor.Command> implements AgentLoop.AgentPorts {
    public static final int MAX_RESTARTS = 3;

    private static final Logger LOG = LoggerFactory.getLogger(AgentActor.class);

    public sealed interface Command {}

    private record Loaded(List<JournalEntry> entries) implements Command {}

    private record Written() implements Command {}

    private record Performed(List<AgentEvent> facts) implements Command {}

    private record StepFailed(Throwable failure) implements Command {}

    /** What the supervisor hears. An actor that stops with no {@link Rested} has crashed for good. */
    public sealed interface Report {}

    public record Rested(String agent) implements Report {}

    public record Crashed(String agent, String cause) implements Report {}

    /** All that an agent's actor needs from its run. */
    public record Wiring(
            String id, EventLog journal, AgentRules rules, JournalNoteFeed noteFeed, AgentEffects effects) {}

    private final Wiring wiring;
    private final ActorRef<Report> supervisor;
    private final AgentLoop loop;
    private @Nullable CompletableFuture<?> inFlight;
    private boolean rested;

    private AgentActor(ActorContext<Command> context, Wiring wiring, ActorRef<Report> supervisor) {
        super(context);
        this.wiring = wiring;
        this.supervisor = supervisor;
        this.loop = new AgentLoop(wiring.id(), wiring.rules(), this);
        loop.start();
    }

    public static Behavior<Command> create(Wiring wiring, ActorRef<Report> supervisor) {
        return Behaviors.supervise(Behaviors.<Command>setup(context -> new AgentActor(context, wiring, supervisor)))
                .onFailure(
                        Throwable.class,
                        SupervisorStrategy.restart()
                                .withLimit(MAX_RESTARTS, Duration.ofDays(365))
                                .withLoggingEnabled(false));
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Loaded.class, loaded -> step(() -> loop.onLoaded(loaded.entries())))
                .onMessage(Written.class, written -> step(loop::onWritten))
                .onMessage(Performed.class, performed -> step(() -> loop.onPerformed(performed.facts())))
                .onMessage(StepFailed.class, failed -> crash(failed.failure()))
                .onSignal(PreRestart.class, signal -> abandon())
                .onSignal(PostStop.class, signal -> abandon())
                .build();
    }

    private Behavior<Command> step(Runnable call) {
        try {
            call.run();
            return rested ? Behaviors.stopped() : this;
        } catch (RuntimeException | StackOverflowError e) {
            return crash(e);
        }
    }

    /** Tells the supervisor why, and throws, so that Pekko restarts or stops this actor. */
    private Behavior<Command> crash(Throwable failure) {
        Throwable cause = Throwables.causeOf(failure);
        LOG.error("The agent {} crashed.", wiring.id(), cause);
        supervisor.tell(new Crashed(wiring.id(), Throwables.textOf(cause)));
        throw new IllegalStateException(cause);
    }

    private Behavior<Command> abandon() {
        if (inFlight != null) {
            inFlight.cancel(true);
        }
        loop.onStopped();
        return this;
    }

    @Override
    public void load() {
        pipe(wiring.journal().load(wiring.id()), Loaded::new);
    }

    @Override
    public void append(List<EventDraft> drafts) {
        pipe(wiring.journal().append(drafts), entries -> new Written());
    }

    @Override
    public void perform(AgentState state, AgentEffect effect) {
        CompletableFuture<List<AgentEvent>> work = wiring.effects().perform(state, effect);
        inFlight = work;
        pipe(work, Performed::new);
    }

    @Override
    public FeedSnapshot feed() {
        return wiring.noteFeed().snapshotFor(wiring.id());
    }

    @Override
    public void leave(@Nullable AgentState state) {
        wiring.effects().leave(state);
    }

    @Override
    public void rest() {
        rested = true;
        supervisor.tell(new Rested(wiring.id()));
    }

    private <T> void pipe(CompletableFuture<T> future, Function<T, Command> message) {
        getContext()
                .pipeToSelf(
                        future, (value, failure) -> failure == null ? message.apply(value) : new StepFailed(failure));
    }
}
