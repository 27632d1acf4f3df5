package dev.troupe.coordinator.runtime;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.agent.runtime.Throwables;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.machine.RunMachine;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.journal.EventLog;
import dev.troupe.state.journal.JournalFailure;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.RunState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.jspecify.annotations.Nullable;

/**
 * Drives a run's machine and supervises its agents.
 *
 * <p>Its state is the fold of what the journal has committed, its own events included, and nothing else. Agents do not
 * tell it their results: they journal them and stop, and it decides again.
 */
public final class CoordinatorActor extends AbstractBehavior<CoordinatorActor.Command> {
    /** When the run must pause, calls in flight get this long to come back, since they are paid for. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    public sealed interface Command {}

    /** @param taken completes once the input's events are in the journal */
    public record Submit(RunInput input, CompletableFuture<Void> taken) implements Command {}

    /** Ends all work now. It can be resumed. */
    public record Stop(RunStatus status, String reason) implements Command {}

    private record Committed(List<JournalEntry> entries) implements Command {}

    private record Written(List<Runnable> afterwards) implements Command {}

    private record JournalBroke(Throwable failure) implements Command {}

    private record JobEnded(String key, CompletableFuture<RunInput> job) implements Command {}

    private record FromAgent(AgentActor.Report report) implements Command {}

    private record AgentGone(String agent) implements Command {}

    /**
     * @param first inputs that were waiting when the process started
     * @param millisLeft of the run's time
     * @param result completes with the last state. If the journal failed, that state's end is not recorded.
     */
    public record Wiring(
            RunState state,
            RunMachine machine,
            EventLog journal,
            Jobs jobs,
            Worker worker,
            JournalNoteFeed noteFeed,
            BiConsumer<RunState, JournalEntry> observer,
            List<RunInput> first,
            long millisLeft,
            CompletableFuture<RunState> result) {}

    private final Wiring wiring;
    private final TimerScheduler<Command> timers;
    private final Map<String, CompletableFuture<RunInput>> jobs = new HashMap<>();
    private final Map<String, ActorRef<?>> agents = new HashMap<>();
    /** For each agent that has crashed and not come to rest since, why. */
    private final Map<String, String> crashes = new HashMap<>();

    private final List<RunInput> inputs;
    private final List<Runnable> afterWrite = new ArrayList<>();
    private RunState state;
    /** It starts out true, because an input can reach the mailbox before the message that sets the run going. */
    private boolean writing = true;

    private @Nullable Stop stop;

    private CoordinatorActor(ActorContext<Command> context, TimerScheduler<Command> timers, Wiring wiring) {
        super(context);
        this.wiring = wiring;
        this.timers = timers;
        this.state = wiring.state();
        this.inputs = new ArrayList<>(wiring.first());
    }

    public static Behavior<Command> create(Wiring wiring) {
        return Behaviors.setup(
                context -> Behaviors.withTimers(timers -> new CoordinatorActor(context, timers, wiring).start()));
    }

    private Behavior<Command> start() {
        ActorRef<Command> self = getContext().getSelf();
        wiring.journal()
                .listen(
                        entries -> {
                            entries.forEach(wiring.noteFeed()::accept);
                            self.tell(new Committed(entries));
                        },
                        failure -> self.tell(new JournalBroke(failure)));
        Stop late = new Stop(RunStatus.PAUSED, "The run has used its time. Raise it with --max-time.");
        if (wiring.millisLeft() <= 0) {
            stop = late;
        }
        timers.startSingleTimer(
                "time",
                late,
                Duration.ofMillis(Math.max(
                        1, Math.min(wiring.millisLeft(), Duration.ofDays(200).toMillis()))));
        self.tell(new Written(List.of()));
        return this;
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder().onAnyMessage(this::onCommand).build();
    }

    private Behavior<Command> onCommand(Command command) {
        try {
            if (command instanceof Committed committed) {
                for (JournalEntry entry : committed.entries()) {
                    state = state.apply(entry);
                    wiring.observer().accept(state, entry);
                }
                return this;
            }
            if (command instanceof JournalBroke broke) {
                Throwable cause = Throwables.causeOf(broke.failure());
                String cure = cause instanceof JournalFailure failure && failure.wasReading()
                        ? "Check the disk for errors"
                        : "Free some disk space";
                RunEnded end = new RunEnded(
                        RunStatus.PAUSED,
                        "Stopped because " + cause.getMessage() + ". Nothing unrecorded was done. " + cure
                                + ", then resume.",
                        false);
                return finish(state.apply(new JournalEntry(state.seq() + 1, state.time(), null, end)));
            }
            take(command);
            if (!writing && !(command instanceof Written)) {
                // A decision looks at every agent, so one is made for all the messages that are waiting.
                writing = true;
                getContext().getSelf().tell(new Written(List.of()));
            }
            return writing ? this : proceed();
        } catch (RuntimeException | StackOverflowError bug) {
            wiring.result().completeExceptionally(bug);
            return Behaviors.stopped();
        }
    }

    private void take(Command command) {
        if (command instanceof Submit submit) {
            inputs.add(submit.input());
            afterWrite.add(() -> submit.taken().complete(null));
        } else if (command instanceof Written written) {
            writing = false;
            written.afterwards().forEach(Runnable::run);
        } else if (command instanceof JobEnded ended) {
            onJobEnded(ended);
        } else if (command instanceof FromAgent from) {
            if (from.report() instanceof AgentActor.Crashed crash) {
                crashes.put(crash.agent(), crash.cause());
            } else {
                crashes.remove(((AgentActor.Rested) from.report()).agent());
            }
        } else if (command instanceof AgentGone gone) {
            String cause = crashes.remove(gone.agent());
            if (cause != null && stop == null) {
                inputs.add(new RunInput.Lost(gone.agent(), cause));
            }
            agents.remove(gone.agent());
        } else {
            stopAll((Stop) command);
        }
    }

    private void onJobEnded(JobEnded ended) {
        if (ended.job().isCancelled()) {
            return;
        }
        try {
            inputs.add(ended.job().join());
            // Until its outcome is committed the machine still wants the job, and it must not start twice.
            afterWrite.add(() -> jobs.remove(ended.key()));
        } catch (CompletionException e) {
            Throwable cause = Throwables.causeOf(e);
            stopAll(new Stop(
                    RunStatus.PAUSED, Throwables.isDiskFull(cause) ? Throwables.DISK_FULL : Throwables.textOf(cause)));
        }
    }

    private void stopAll(Stop why) {
        stop = stop == null ? why : stop;
        jobs.values().forEach(job -> job.cancel(true));
        agents.values().forEach(getContext()::stop);
    }

    private Behavior<Command> proceed() {
        if (state.ended() != null) {
            return finish(state);
        }
        Optional<RunEnded> halt = RunMachine.haltOf(state);
        if (stop == null && halt.isPresent()) {
            Stop pause = new Stop(halt.get().status(), requireNonNull(halt.get().reason()));
            if (agents.isEmpty() || state.isCancelled()) {
                stopAll(pause);
            } else if (!timers.isTimerActive("halt")) {
                timers.startSingleTimer("halt", pause, GRACE);
            }
        }
        if (stop != null) {
            // Inputs that were not taken are not acknowledged either, so the inbox keeps them.
            afterWrite.clear();
            // An agent's last append is queued before its actor is gone, so the end is the last entry.
            return agents.isEmpty()
                    ? write(List.of(new EventDraft(null, new RunEnded(stop.status(), stop.reason(), false))))
                    : this;
        }
        if (stopCancelled()) {
            return this;
        }
        RunMachine.Decision decision = wiring.machine().decide(state, List.copyOf(inputs));
        inputs.clear();
        if (!decision.events().isEmpty()) {
            return write(decision.events());
        }
        afterWrite.forEach(Runnable::run);
        afterWrite.clear();
        launch(decision.jobs());
        return this;
    }

    private Behavior<Command> write(List<EventDraft> events) {
        Written written = new Written(List.copyOf(afterWrite));
        afterWrite.clear();
        writing = true;
        getContext()
                .pipeToSelf(
                        wiring.journal().append(events),
                        (entries, failure) -> failure == null ? written : new JournalBroke(failure));
        return this;
    }

    /** Returns whether there are any. Nothing is decided until they are gone, since each may write a last step. */
    private boolean stopCancelled() {
        boolean any = false;
        for (Map.Entry<String, ActorRef<?>> agent : agents.entrySet()) {
            AgentEnded end = state.agents().get(agent.getKey()).ended();
            if (end != null && end.status() == TaskStatus.CANCELLED) {
                getContext().stop(agent.getValue());
                any = true;
            }
        }
        return any;
    }

    private void launch(List<Job> wanted) {
        // A question that was answered from another terminal is withdrawn from this one.
        Set<String> keys = wanted.stream()
                .filter(job -> !(job instanceof Job.RunAgent))
                .map(Job::key)
                .collect(Collectors.toSet());
        jobs.entrySet()
                .removeIf(job -> job.getKey().startsWith(Job.Ask.PREFIX)
                        && !keys.contains(job.getKey())
                        && job.getValue().cancel(true));
        for (Job job : wanted) {
            if (job instanceof Job.RunAgent agent) {
                agents.computeIfAbsent(agent.agent(), id -> spawn(agent));
            } else if (!jobs.containsKey(job.key())) {
                CompletableFuture<RunInput> running = wiring.jobs().start(job);
                jobs.put(job.key(), running);
                getContext().pipeToSelf(running, (input, failure) -> new JobEnded(job.key(), running));
            }
        }
    }

    private ActorRef<?> spawn(Job.RunAgent job) {
        ActorRef<AgentActor.Report> supervisor = getContext().messageAdapter(AgentActor.Report.class, FromAgent::new);
        ActorRef<?> child = getContext().spawnAnonymous(wiring.worker().behavior(job, supervisor));
        crashes.put(job.agent(), "its actor stopped for no known reason");
        getContext().watchWith(child, new AgentGone(job.agent()));
        return child;
    }

    private Behavior<Command> finish(RunState last) {
        jobs.values().forEach(job -> job.cancel(true));
        wiring.result().complete(last);
        return Behaviors.stopped();
    }
}
