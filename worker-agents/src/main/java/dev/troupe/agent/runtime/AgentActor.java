package dev.troupe.agent.runtime;

import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentMachine;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.journal.EventLog;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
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

/**
 * Drives one agent's machine: load its events, decide, journal, act, and decide again.
 *
 * <p>It keeps nothing that the journal lacks. So a first start, a restart after a crash and a resume are the same,
 * and an agent that has to wait for a person or for its delegates just stops, to be started again later.
 */
public final class AgentActor extends AbstractBehavior<AgentActor.Command> {
    public static final int MAX_RESTARTS = 3;

    public sealed interface Command {}

    /** What the supervisor hears. An actor that stops with no {@link Rested} has crashed for good. */
    public sealed interface Report {}

    public record Rested(String agent) implements Report {}

    public record Crashed(String agent, String cause) implements Report {}

    /** A step that is done. {@code owner} keeps a restarted actor from acting on its predecessor's. */
    private record Continue(AgentActor owner, Supplier<Behavior<Command>> next) implements Command {}

    /** All that an agent's actor needs from its run. */
    public record Wiring(String id, EventLog journal, AgentMachine machine, AgentEffects effects) {}

    private final Wiring wiring;
    private final ActorRef<Report> supervisor;
    private @Nullable CompletableFuture<?> inFlight;
    private boolean rested;

    private AgentActor(ActorContext<Command> context, Wiring wiring, ActorRef<Report> supervisor) {
        super(context);
        this.wiring = wiring;
        this.supervisor = supervisor;
    }

    public static Behavior<Command> create(Wiring wiring, ActorRef<Report> supervisor) {
        return Behaviors.supervise(Behaviors.<Command>setup(context -> new AgentActor(context, wiring, supervisor).load()))
                .onFailure(
                        Throwable.class,
                        SupervisorStrategy.restart()
                                .withLimit(MAX_RESTARTS, Duration.ofDays(365))
                                .withLoggingEnabled(false));
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Continue.class, this::onContinue)
                .onSignal(PreRestart.class, signal -> abandon())
                .onSignal(PostStop.class, signal -> abandon())
                .build();
    }

    private Behavior<Command> onContinue(Continue step) {
        if (!step.owner().equals(this)) {
            return this;
        }
        try {
            return step.next().get();
        } catch (RuntimeException | StackOverflowError e) {
            Throwable cause = Throwables.causeOf(e);
            supervisor.tell(new Crashed(wiring.id(), Throwables.textOf(cause)));
            throw new IllegalStateException(cause);
        }
    }

    private Behavior<Command> load() {
        return after(
                wiring.journal().load(wiring.id()),
                entries -> decide(AgentState.replay(wiring.id(), entries), List.of()));
    }

    private Behavior<Command> decide(AgentState state, List<AgentEvent> facts) {
        AgentMachine.Decision decision = wiring.machine().decide(state, facts);
        if (decision.effect() == null) {
            // The coordinator starts the next task as soon as it hears, and that task should find this worktree free.
            wiring.effects().leave(decision.state());
            rested = true;
        }
        if (decision.events().isEmpty()) {
            return act(decision);
        }
        List<EventDraft> drafts = decision.events().stream()
                .map(event -> new EventDraft(wiring.id(), event))
                .toList();
        return after(wiring.journal().append(drafts), written -> act(decision));
    }

    private Behavior<Command> act(AgentMachine.Decision decision) {
        AgentEffect effect = decision.effect();
        if (effect == null) {
            supervisor.tell(new Rested(wiring.id()));
            return Behaviors.stopped();
        }
        CompletableFuture<List<AgentEvent>> work = wiring.effects().perform(decision.state(), effect);
        inFlight = work;
        return after(work, facts -> decide(decision.state(), facts));
    }

    private <T> Behavior<Command> after(CompletableFuture<T> future, Function<T, Behavior<Command>> next) {
        getContext().pipeToSelf(future, (value, failure) -> new Continue(this, () -> next.apply(future.join())));
        return this;
    }

    private Behavior<Command> abandon() {
        if (inFlight != null) {
            inFlight.cancel(true);
        }
        if (!rested) {
            wiring.effects().leave(null);
        }
        return this;
    }
}
