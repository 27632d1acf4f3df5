package dev.troupe.coordinator.runtime;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.agent.runtime.Throwables;
import dev.troupe.coordinator.machine.CoordinatorLoop;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.machine.RunMachine;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.journal.EventLog;
import dev.troupe.state.journal.JournalFailure;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.RunState;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.pekko.Done;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link CoordinatorLoop} on the real journal, clock and jobs. The agents' actors are its children. */
public final class CoordinatorActor extends AbstractBehavior<CoordinatorActor.Command>
        implements CoordinatorLoop.CoordinatorPorts<ActorRef<Done>> {
    private static final Logger LOG = LoggerFactory.getLogger(CoordinatorActor.class);

    /** Pekko's scheduler refuses a delay that is much longer. */
    private static final long MAX_TIMER_MILLIS = Duration.ofDays(200).toMillis();

    public sealed interface Command {}

    /** @param replyTo is told once the input's events are in the journal, and never if the run stops before that */
    public record Submit(RunInput input, ActorRef<Done> replyTo) implements Command {}

    /** Ends all work now. It can be resumed. */
    public record Stop(RunStatus status, String reason) implements Command {}

    private record TimeUp(RunEnded end) implements Command {}

    private record Committed(List<JournalEntry> entries) implements Command {}

    private record Ready() implements Command {}

    private record JournalFailed(Throwable failure) implements Command {}

    private record JobDone(String key, RunInput outcome) implements Command {}

    private record JobFailed(String key, Throwable failure) implements Command {}

    private record JobCancelled() implements Command {}

    private record AgentCrashed(String agent, String cause) implements Command {}

    private record AgentRested(String agent) implements Command {}

    private record AgentGone(String agent) implements Command {}

    /**
     * @param first inputs that were waiting when the process started
     * @param millisLeft what remains of the run's time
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
    private final ActorRef<AgentActor.Report> supervisor;
    private final CoordinatorLoop<ActorRef<Done>> loop;

    private CoordinatorActor(ActorContext<Command> context, TimerScheduler<Command> timers, Wiring wiring) {
        super(context);
        this.wiring = wiring;
        this.timers = timers;
        this.supervisor = context.messageAdapter(
                AgentActor.Report.class,
                report -> report instanceof AgentActor.Crashed crashed
                        ? new AgentCrashed(crashed.agent(), crashed.cause())
                        : new AgentRested(((AgentActor.Rested) report).agent()));
        this.loop = new CoordinatorLoop<>(wiring.state(), wiring.machine(), this);
        ActorRef<Command> self = context.getSelf();
        wiring.journal()
                .listen(
                        entries -> {
                            entries.forEach(wiring.noteFeed()::accept);
                            self.tell(new Committed(entries));
                        },
                        failure -> self.tell(new JournalFailed(failure)));
        loop.start(wiring.first(), wiring.millisLeft());
    }

    public static Behavior<Command> create(Wiring wiring) {
        return Behaviors.setup(
                context -> Behaviors.withTimers(timers -> new CoordinatorActor(context, timers, wiring)));
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Committed.class, this::onCommitted)
                .onMessage(Ready.class, ready -> step(loop::onReady))
                .onMessage(Submit.class, submit -> step(() -> loop.onInput(submit.input(), submit.replyTo())))
                .onMessage(Stop.class, stop -> stop(stop.status(), stop.reason()))
                .onMessage(TimeUp.class, late -> step(() -> loop.onStop(late.end())))
                .onMessage(JobDone.class, job -> step(() -> loop.onJobDone(job.key(), job.outcome())))
                .onMessage(JobFailed.class, this::onJobFailed)
                .onMessage(JobCancelled.class, job -> this)
                .onMessage(AgentCrashed.class, crash -> step(() -> loop.onAgentCrashed(crash.agent(), crash.cause())))
                .onMessage(AgentRested.class, rest -> step(() -> loop.onAgentRested(rest.agent())))
                .onMessage(AgentGone.class, gone -> step(() -> loop.onAgentGone(gone.agent())))
                .onMessage(JournalFailed.class, this::onJournalFailed)
                .build();
    }

    /** A bug in the loop ends the process, since a restart would fold the same journal and meet the bug again. */
    private Behavior<Command> step(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException | StackOverflowError bug) {
            wiring.result().completeExceptionally(bug);
        }
        return wiring.result().isDone() ? Behaviors.stopped() : this;
    }

    private Behavior<Command> onCommitted(Committed commit) {
        return step(() -> commit.entries().forEach(entry -> wiring.observer().accept(loop.onCommitted(entry), entry)));
    }

    private Behavior<Command> stop(RunStatus status, String reason) {
        return step(() -> loop.onStop(new RunEnded(status, reason, false)));
    }

    private Behavior<Command> onJobFailed(JobFailed failed) {
        Throwable cause = Throwables.causeOf(failed.failure());
        LOG.error("The job '{}' failed.", failed.key(), cause);
        return stop(RunStatus.PAUSED, Throwables.isDiskFull(cause) ? Throwables.DISK_FULL : Throwables.textOf(cause));
    }

    private Behavior<Command> onJournalFailed(JournalFailed failed) {
        Throwable cause = Throwables.causeOf(failed.failure());
        LOG.error("The journal failed.", cause);
        String cure = cause instanceof JournalFailure failure && failure.wasReading()
                ? "Check the disk for errors"
                : "Free some disk space";
        return step(() -> loop.onJournalFailed(
                "Stopped because " + cause.getMessage() + ". Nothing unrecorded was done. " + cure + ", then resume."));
    }

    @Override
    public void append(List<EventDraft> drafts) {
        getContext()
                .pipeToSelf(
                        wiring.journal().append(drafts),
                        (entries, failure) -> failure == null ? new Ready() : new JournalFailed(failure));
    }

    @Override
    public void readySoon() {
        getContext().getSelf().tell(new Ready());
    }

    @Override
    public void stopAfter(long millis, RunEnded end) {
        timers.startSingleTimer(new TimeUp(end), Duration.ofMillis(Math.min(millis, MAX_TIMER_MILLIS)));
    }

    @Override
    public CoordinatorLoop.RunningJob startJob(Job job) {
        CompletableFuture<RunInput> running = wiring.jobs().start(job);
        getContext().pipeToSelf(running, (outcome, failure) -> {
            if (failure == null) {
                return new JobDone(job.key(), outcome);
            }
            return running.isCancelled() ? new JobCancelled() : new JobFailed(job.key(), failure);
        });
        return () -> running.cancel(true);
    }

    @Override
    public CoordinatorLoop.RunningAgent startAgent(Job.RunAgent job) {
        ActorRef<?> child = getContext().spawnAnonymous(wiring.worker().behavior(job, supervisor));
        getContext().watchWith(child, new AgentGone(job.agent()));
        return () -> getContext().stop(child);
    }

    @Override
    public void acknowledge(ActorRef<Done> sender) {
        sender.tell(Done.done());
    }

    @Override
    public void finish(RunState last) {
        wiring.result().complete(last);
    }
}
