package dev.troupe.coordinator.simulation;

import dev.troupe.agent.loop.AgentMachine;
import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.config.settings.Option;
import dev.troupe.coordinator.gate.AdmissionControl;
import dev.troupe.coordinator.gate.SpendingLedger;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.machine.RunMachine;
import dev.troupe.coordinator.machine.RunRules;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.RunState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** One process that drives the run: what the coordinator's actor does, on the fake clock. Its mailbox lags the journal. */
final class FakeDriver {
    private static final long GRACE_MILLIS = 3000;

    final JournalNoteFeed noteFeed = new JournalNoteFeed();
    final FakeGate gate;
    private final World world;
    private final RunMachine machine;
    private final int parallel;
    private final Timeline.Lane disk;
    private final Timeline.Lane mailbox;
    private final Map<String, FakeAgent> agents = new LinkedHashMap<>();
    private final Set<String> dismissed = new HashSet<>();
    private final Set<String> jobs = new HashSet<>();
    private final List<RunInput> inputs = new ArrayList<>();
    private final List<Runnable> afterWrite = new ArrayList<>();
    private RunState state;
    private boolean writing;
    private boolean halting;
    private RunEnded stop;

    FakeDriver(World world, RunRules rules) {
        this.world = world;
        machine = new RunMachine(rules);
        parallel = rules.settings().count(Option.PARALLEL);
        disk = world.time.new Lane();
        mailbox = world.time.new Lane();
        AdmissionControl admissions =
                new AdmissionControl(rules.settings(), rules.catalogue(), model -> true, world.time.random);
        gate = new FakeGate(admissions, world.time);
        SpendingLedger ledger = new SpendingLedger();
        state = RunState.replay(
                sink -> world.journal.forEach(sink.andThen(noteFeed::accept).andThen(ledger::accept)));
        admissions.restore(ledger);
        receive(() -> {});
    }

    /** All of the drafts reach the disk or none do, and the process may die before or after. */
    void append(List<EventDraft> drafts, Runnable then) {
        disk.send(() -> {
            if (!world.crashes()) {
                List<JournalEntry> entries = world.commit(drafts);
                entries.forEach(noteFeed::accept);
                mailbox.send(() -> entries.forEach(entry -> state = state.apply(entry)));
                then.run();
            }
        });
    }

    void afterWrites(Runnable then) {
        disk.send(then);
    }

    void submit(RunInput input, Runnable taken) {
        receive(() -> {
            inputs.add(input);
            afterWrite.add(taken);
        });
    }

    void interrupt(RunEnded why) {
        receive(() -> stopAll(why));
    }

    void adopt(FakeAgent agent) {
        agents.put(agent.id, agent);
    }

    /** @param crash why it has crashed for good, or null */
    void gone(String agent, String crash) {
        dismissed.add(agent);
        receive(() -> {
            agents.remove(agent);
            dismissed.remove(agent);
            if (crash != null && stop == null) {
                inputs.add(new RunInput.Lost(agent, crash));
            }
        });
    }

    void checkParallel() {
        Set<String> tasks = new TreeSet<>();
        agents.values().stream()
                .filter(FakeAgent::isBusy)
                .forEach(agent -> tasks.add(agent.id.split("/", 2)[0]));
        Invariant.PARALLEL_HOLDS.require(tasks.size() <= parallel, () -> tasks + " work with --parallel " + parallel);
    }

    private void receive(Runnable message) {
        mailbox.send(() -> {
            if (!world.crashes()) {
                message.run();
                if (!writing) {
                    writing = true;
                    written(List.of());
                }
            }
        });
    }

    /** Decides, once, for all messages that came before this one. */
    private void written(List<Runnable> afterwards) {
        mailbox.send(() -> {
            if (!world.crashes()) {
                writing = false;
                afterwards.forEach(Runnable::run);
                proceed();
            }
        });
    }

    private void proceed() {
        if (state.ended() != null) {
            world.exit();
            return;
        }
        Optional<RunEnded> halt = RunMachine.haltOf(state);
        if (stop == null && halt.isPresent()) {
            if (agents.isEmpty() || state.isCancelled()) {
                stopAll(halt.get());
            } else if (!halting) {
                halting = true;
                world.time.after(GRACE_MILLIS, () -> interrupt(halt.get()));
            }
        }
        if (stop != null) {
            afterWrite.clear();
            if (agents.isEmpty()) {
                write(List.of(new EventDraft(null, stop)));
            }
            return;
        }
        if (agents.values().stream().anyMatch(this::isCancelled)) {
            agents.values().stream().filter(this::isCancelled).forEach(this::dismiss);
            return;
        }
        RunMachine.Decision decision = machine.decide(state, List.copyOf(inputs));
        inputs.clear();
        if (decision.events().isEmpty()) {
            afterWrite.forEach(Runnable::run);
            afterWrite.clear();
            launch(decision.jobs());
        } else {
            write(decision.events());
        }
    }

    private void write(List<EventDraft> events) {
        List<Runnable> afterwards = List.copyOf(afterWrite);
        afterWrite.clear();
        writing = true;
        append(events, () -> written(afterwards));
    }

    private void stopAll(RunEnded why) {
        stop = stop == null ? why : stop;
        agents.values().forEach(this::dismiss);
    }

    private void dismiss(FakeAgent agent) {
        if (!dismissed.contains(agent.id)) {
            agent.stop();
            gone(agent.id, null);
        }
    }

    private boolean isCancelled(FakeAgent agent) {
        AgentEnded end = state.agents().get(agent.id).ended();
        return end != null && end.status() == TaskStatus.CANCELLED;
    }

    private void launch(List<Job> wanted) {
        for (Job job : wanted) {
            if (job instanceof Job.RunAgent run) {
                agents.computeIfAbsent(
                        run.agent(), id -> new FakeAgent(world, this, id, new AgentMachine(run.rules(), noteFeed), 0));
            } else if (jobs.add(job.key())) {
                world.time.after(world.time.latency() * (job instanceof Job.Verify ? 5 : 1), () -> run(job));
            }
        }
    }

    private void run(Job job) {
        if (world.crashes()) {
            return;
        }
        RunInput outcome = world.work.carryOut(job);
        if (world.time.fault(world.scenario.meddling * 3)) {
            world.count("dropped outcome");
            world.time.after(world.time.latency(), () -> run(job));
        } else {
            submit(outcome, () -> jobs.remove(job.key()));
        }
    }
}
