package dev.troupe.coordinator.simulation;

import static dev.troupe.coordinator.simulation.Invariant.THE_RUN_ENDS_ONCE_FAULTS_STOP;

import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.machine.RunMachine;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.event.RunEvent.RunResumed;
import dev.troupe.state.journal.Inbox;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.workspace.git.Refs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One seed's run, with the journal and the inbox that outlive its processes, and the person who starts them. Faults
 * come first, to test safety. Then they stop, and the run has to end.
 */
final class World {
    private static final int MAX_STEPS = 50_000;
    private static final int MAX_CALM_RESUMES = 100;

    final Timeline time;
    final Scenario scenario;
    final FakeGit git = new FakeGit();
    final FakeProvider provider;
    final FakeWork work;
    final Reworks reworks = new Reworks(this);
    final List<JournalEntry> journal = new ArrayList<>();
    Referee referee;
    String run = "run";

    private final Map<String, Integer> counts;
    private final Map<String, List<JournalEntry>> byAgent = new HashMap<>();
    private final List<Inbox.Message> inbox = new ArrayList<>();
    private SimulatedProcess process;
    private int serial;

    /** @param counts takes how often each kind of event and fault came up */
    World(long seed, Map<String, Integer> counts) {
        this.counts = counts;
        time = new Timeline(seed);
        scenario = new Scenario(time);
        provider = new FakeProvider(this);
        work = new FakeWork(this);
        referee = new Referee(scenario, git, null);
        git.afterSwap = commit -> referee.swapped(commit);
        git.beforeSwap = () -> {
            if (time.fault(scenario.meddling * 2)) {
                commitAsUser();
            }
        };
    }

    void simulate() {
        time.allowFaultsFor(time.oneOf(0, 100, 300, 600));
        commit(List.of(new EventDraft(null, scenario.start(run, git.base))));
        int calmResumes = 0;
        do {
            drive();
            calmResumes += time.isCalm() ? 1 : 0;
            THE_RUN_ENDS_ONCE_FAULTS_STOP.require(calmResumes <= MAX_CALM_RESUMES, () -> "it pauses again and again");
        } while (takeUp());
    }

    private void drive() {
        referee.processStarts();
        process = new SimulatedProcess(
                this,
                scenario.rules(),
                inbox.stream().<RunInput>map(RunInput.Steer::new).toList());
        List.copyOf(inbox).forEach(this::deliver);
        while (process != null) {
            THE_RUN_ENDS_ONCE_FAULTS_STOP.require(time.step(), () -> "it waits, and nothing is under way");
            THE_RUN_ENDS_ONCE_FAULTS_STOP.require(time.steps() < MAX_STEPS, () -> "it goes on and on");
            if (process != null && time.fault(scenario.meddling)) {
                meddle();
            }
        }
    }

    /** What the person does once no process drives the run. Returns false if that is nothing. */
    private boolean takeUp() {
        RunStatus status = referee.state().status(false);
        count(status.label());
        if (referee.state().sample().estimate() != null) {
            scenario.settings = Settings.defaults().resuming(referee.state().options());
        }
        boolean over = status != RunStatus.PAUSED && status != RunStatus.INTERRUPTED;
        referee.checkBranch(git.branch(Refs.branchOf(run)), over);
        if (over && !time.fault(0.6)) {
            return false;
        }
        if (time.fault(0.2)) {
            fork();
            commit(List.of(new EventDraft(null, new RunResumed(run, scenario.settings.stored(), false, null))));
            return true;
        }
        if (status == RunStatus.PAUSED) {
            scenario.raiseBudgets();
            referee.state().approvals().values().forEach(this::answer);
        }
        if (time.chance(0.5)) {
            commit(RunMachine.steerAtRest(referee.state(), inbox));
            inbox.forEach(referee::acknowledged);
            inbox.clear();
        }
        if (time.fault(0.15)) {
            commitAsUser();
        }
        boolean retry = time.fault(over ? 0.5 : 0.1);
        boolean replan = !scenario.investigation && time.fault(over ? 0.4 : 0.15);
        EventDraft resumed = new EventDraft(
                null,
                new RunResumed(
                        run,
                        scenario.settings.stored(),
                        retry,
                        replan ? scenario.personsPlan(referee.state().tasks().done()) : null));
        List<EventDraft> events = new ArrayList<>(List.of(resumed));
        if (!replan && time.fault(over ? 0.7 : 0.3)) {
            events.addAll(reworks.attempt(resumed));
        }
        commit(events);
        return true;
    }

    /** Cuts the journal after any one event, even inside a batch. The new run has no branch and an empty inbox. */
    private void fork() {
        count("fork");
        List<JournalEntry> kept = List.copyOf(journal.subList(0, 1 + time.random.nextInt(journal.size())));
        journal.clear();
        byAgent.clear();
        inbox.clear();
        run = "fork" + ++serial;
        referee = new Referee(scenario, git, referee);
        kept.forEach(this::store);
    }

    private void meddle() {
        RunState state = referee.state();
        List<TaskState> tasks = state.tasks().listed();
        TaskState task = tasks.isEmpty() ? null : tasks.get(time.random.nextInt(tasks.size()));
        int choice = time.random.nextInt(20);
        if (choice == 0) {
            process.tell(loop -> loop.onStop(new RunEnded(RunStatus.INTERRUPTED, "A signal.", false)));
        } else if (choice == 1 && time.chance(0.3)) {
            post(Inbox.Action.CANCEL, null);
        } else if (choice < 4) {
            commitAsUser();
        } else if (choice < 6 && task != null) {
            post(Inbox.Action.CANCEL, time.oneOf(task.id(), task.spec().id()));
        } else if (choice < 11 && task != null) {
            post(Inbox.Action.TELL, task.id());
        } else {
            state.approvals().values().forEach(this::answer);
        }
    }

    private void answer(ApprovalRequested request) {
        post(time.chance(0.85) ? Inbox.Action.APPROVE : Inbox.Action.DENY, request.id());
    }

    private void post(Inbox.Action action, String target) {
        Inbox.Message message = new Inbox.Message("m" + ++serial, action, target, "Message " + serial);
        inbox.add(message);
        if (process != null) {
            deliver(message);
        }
    }

    /** A message can be missed, in which case it stays for the next process, and it can come late or twice. */
    private void deliver(Inbox.Message message) {
        int copies = time.fault(0.4) ? time.oneOf(0, 2, 3) : 1;
        Runnable submit = () -> process.tell(loop -> loop.onInput(new RunInput.Steer(message), message));
        for (int copy = 0; copy < copies; copy++) {
            if (time.fault(0.5)) {
                time.after(time.latency() * 3, submit);
            } else {
                submit.run();
            }
        }
    }

    void acknowledged(Inbox.Message message) {
        referee.acknowledged(message);
        inbox.remove(message);
    }

    private void commitAsUser() {
        String line = (time.chance(0.1) ? "BAD" : "good") + " user" + ++serial;
        String commit = git.commitAsUser(Refs.branchOf(run), scenario.path(), line);
        if (commit != null) {
            count("user commit");
            referee.userCommitted(commit);
        }
    }

    /** Kills the process now, or does not. */
    boolean crashes() {
        if (time.fault(scenario.crashes)) {
            count("process crash");
            exit();
        }
        return process == null;
    }

    void exit() {
        process = null;
        time.clear();
    }

    List<JournalEntry> commit(List<EventDraft> drafts) {
        List<JournalEntry> entries = new ArrayList<>();
        for (EventDraft draft : drafts) {
            JournalEntry entry = new JournalEntry(journal.size() + 1L, time.now(), draft.agent(), draft.event());
            count(entry.kind());
            if (entry.event() instanceof AgentEvent.AgentAssigned assigned) {
                if (assigned.assignment().commands().learnt()) {
                    count("learnt shard");
                }
                if (Scenario.STRONGER_MODEL.equals(assigned.assignment().model())) {
                    count("stronger model");
                }
            }
            store(entry);
            entries.add(entry);
        }
        return entries;
    }

    private void store(JournalEntry entry) {
        journal.add(entry);
        entriesOf(entry.agent()).add(entry);
        referee.recorded(entry);
    }

    List<JournalEntry> entriesOf(String agent) {
        return byAgent.computeIfAbsent(agent, key -> new ArrayList<>());
    }

    void count(String what) {
        counts.merge(what, 1, Integer::sum);
    }
}
