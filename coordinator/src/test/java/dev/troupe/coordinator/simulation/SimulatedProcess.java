package dev.troupe.coordinator.simulation;

import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.config.settings.Option;
import dev.troupe.coordinator.gate.AdmissionControl;
import dev.troupe.coordinator.gate.SpendingLedger;
import dev.troupe.coordinator.machine.CoordinatorLoop;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.machine.RunMachine;
import dev.troupe.coordinator.machine.RunRules;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.journal.Inbox;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.RunState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One process that drives the run: the real {@link CoordinatorLoop} on the fake clock, with a late mailbox and disk. */
final class SimulatedProcess implements CoordinatorLoop.CoordinatorPorts<Inbox.Message> {
    private static final long NO_TIME_LIMIT = Long.MAX_VALUE;

    final JournalNoteFeed noteFeed = new JournalNoteFeed();
    final FakeGate gate;
    final Timeline.Lane disk;

    private final World world;
    private final CoordinatorLoop<Inbox.Message> loop;
    private final int parallel;
    private final Timeline.Lane mailbox;
    private final Map<String, SimulatedAgent> agents = new HashMap<>();

    SimulatedProcess(World world, RunRules rules, List<RunInput> waiting) {
        this.world = world;
        parallel = rules.settings().count(Option.PARALLEL);
        disk = world.time.new Lane();
        mailbox = world.time.new Lane();
        AdmissionControl admissions =
                new AdmissionControl(rules.settings(), rules.catalogue(), model -> true, world.time.random);
        gate = new FakeGate(admissions, world.time);
        SpendingLedger ledger = new SpendingLedger();
        RunState state = RunState.replay(
                sink -> world.journal.forEach(sink.andThen(noteFeed::accept).andThen(ledger::accept)));
        admissions.restore(ledger);
        loop = new CoordinatorLoop<>(state, new RunMachine(rules), this);
        loop.start(waiting, world.time.fault(0.05) ? world.time.oneOf(0, 500, 5000) : NO_TIME_LIMIT);
    }

    /** Puts a message in the coordinator's mailbox. The process may die before the message is taken. */
    void tell(Consumer<CoordinatorLoop<Inbox.Message>> message) {
        mailbox.send(() -> {
            if (!world.crashes()) {
                message.accept(loop);
            }
        });
    }

    /** All of the drafts reach the disk or none do, and the process may die before or after. */
    void commit(List<EventDraft> drafts, Runnable then) {
        disk.send(() -> {
            if (!world.crashes()) {
                List<JournalEntry> entries = world.commit(drafts);
                entries.forEach(noteFeed::accept);
                mailbox.send(() -> entries.forEach(loop::onCommitted));
                then.run();
            }
        });
    }

    void checkParallel() {
        Set<String> tasks = new TreeSet<>();
        agents.values().stream()
                .filter(SimulatedAgent::isBusy)
                .forEach(agent -> tasks.add(agent.id.split("/", 2)[0]));
        Invariant.PARALLEL_HOLDS.require(tasks.size() <= parallel, () -> tasks + " work with --parallel " + parallel);
    }

    @Override
    public void append(List<EventDraft> drafts) {
        commit(drafts, this::readySoon);
    }

    @Override
    public void readySoon() {
        tell(CoordinatorLoop::onReady);
    }

    @Override
    public void stopAfter(long millis, RunEnded end) {
        // A timer that is always pending would hide a run that waits with nothing under way.
        if (millis != NO_TIME_LIMIT) {
            world.count("timer");
            world.time.after(millis, () -> tell(coordinator -> coordinator.onStop(end)));
        }
    }

    @Override
    public CoordinatorLoop.RunningJob startJob(Job job) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        world.time.after(world.time.latency() * (job instanceof Job.Verify ? 5 : 1), () -> run(job, ended));
        return () -> ended.cancel(true);
    }

    /** A job that was cancelled still does its work, as a thread may that is interrupted too late. */
    private void run(Job job, CompletableFuture<Void> ended) {
        if (world.crashes()) {
            return;
        }
        RunInput outcome = world.work.carryOut(job);
        if (world.time.fault(world.scenario.meddling * 3)) {
            world.count("dropped outcome");
            world.time.after(world.time.latency(), () -> run(job, ended));
        } else if (!ended.complete(null)) {
            world.count("cancelled job");
        } else if (world.time.fault(world.scenario.meddling)) {
            world.count("failed job");
            tell(coordinator -> coordinator.onStop(new RunEnded(RunStatus.PAUSED, "A job failed.", false)));
        } else {
            tell(coordinator -> coordinator.onJobDone(job.key(), outcome));
        }
    }

    @Override
    public CoordinatorLoop.RunningAgent startAgent(Job.RunAgent job) {
        SimulatedAgent agent = new SimulatedAgent(world, this, job);
        agents.put(job.agent(), agent);
        // As with an actor, the agent may take more steps before the stop reaches it.
        return () -> world.time.after(world.time.latency(), agent::stop);
    }

    @Override
    public void acknowledge(Inbox.Message message) {
        world.acknowledged(message);
    }

    @Override
    public void finish(RunState last) {
        world.exit();
    }
}
