package dev.troupe.coordinator.machine;

import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.model.LimitReached;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.RunState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Drives a run's machine: it gathers inputs, decides, journals the decision, and then starts the jobs and agents that
 * are wanted. The coordinator's actor and the simulation both run this class, each with its own {@link
 * CoordinatorPorts}, and call one method at a time.
 *
 * <p>Its state is the fold of what the journal has committed, its own events included, and nothing else. Agents do not
 * tell it their results: they journal them and stop, and it decides again.
 *
 * @param <S> the sender of an input, who is told once the input is in the journal
 */
public final class CoordinatorLoop<S> {
    /** When the run must pause, calls in flight get this long to come back, since they are paid for. */
    private static final long GRACE_MILLIS = 3000;

    /** All that the loop does to the world. No method blocks, and none calls the loop before it has returned. */
    public interface CoordinatorPorts<S> {
        /** Commits all of the events or none. Later it calls {@code onCommitted} with each, and then {@code onReady}. */
        void append(List<EventDraft> drafts);

        /** Calls {@code onReady} after the messages that are already waiting. */
        void readySoon();

        /** Calls {@code onStop} when the time has passed. */
        void stopAfter(long millis, RunEnded end);

        /** Starts a job, and later calls {@code onJobDone} or {@code onStop}, unless the job is cancelled. */
        RunningJob startJob(Job job);

        /** Starts an agent, and calls {@code onAgentGone} once it has stopped for any reason. */
        RunningAgent startAgent(Job.RunAgent job);

        void acknowledge(S sender);

        /** The loop is over. */
        void finish(RunState last);
    }

    public interface RunningJob {
        /** Returns false if it is too late, and the job's outcome is on its way. */
        boolean cancel();
    }

    public interface RunningAgent {
        /** Asks the agent to stop. It may write a last step before it is gone. */
        void stop();
    }

    private final RunMachine machine;
    private final CoordinatorPorts<S> ports;
    private final Map<String, RunningJob> jobs = new HashMap<>();
    private final Map<String, RunningAgent> agents = new HashMap<>();
    /** Why each agent that has not come to rest would have stopped, if it were gone now. */
    private final Map<String, String> crashes = new HashMap<>();

    private final List<RunInput> inputs = new ArrayList<>();
    /** What to do once the inputs that are waiting are in the journal. */
    private final List<Runnable> afterNextWrite = new ArrayList<>();
    /** What to do once the write that is under way is done. */
    private final List<Runnable> afterThisWrite = new ArrayList<>();

    private RunState state;
    /** Whether a call of {@link #onReady} is on its way. Only one is, so no decision sees a state that lags a write. */
    private boolean readyPending;

    private boolean halting;
    /** How the run ends once its agents are gone, or null while it goes on. */
    private @Nullable RunEnded stop;

    public CoordinatorLoop(RunState state, RunMachine machine, CoordinatorPorts<S> ports) {
        this.state = state;
        this.machine = machine;
        this.ports = ports;
    }

    /**
     * @param waiting the inputs that were there when the process started
     * @param millisLeft what remains of the run's time
     */
    public void start(List<RunInput> waiting, long millisLeft) {
        inputs.addAll(waiting);
        RunEnded late = new RunEnded(
                RunStatus.PAUSED,
                "The run has used its time. Raise it with --max-time.",
                false,
                new LimitReached(LimitReached.Kind.TIME, state.activeMillis() + Math.max(0, millisLeft) + 1.0));
        if (millisLeft <= 0) {
            stop = late;
        } else {
            ports.stopAfter(millisLeft, late);
        }
        decideSoon();
    }

    /** Takes each entry of the journal in order, whoever wrote it, and returns the state after it. */
    public RunState onCommitted(JournalEntry entry) {
        state = state.apply(entry);
        return state;
    }

    public void onInput(RunInput input, S sender) {
        inputs.add(input);
        afterNextWrite.add(() -> ports.acknowledge(sender));
        decideSoon();
    }

    public void onJobDone(String key, RunInput outcome) {
        inputs.add(outcome);
        // Until its outcome is committed the machine still wants the job, and it must not start twice.
        afterNextWrite.add(() -> jobs.remove(key));
        decideSoon();
    }

    /** The agent may still be restarted. The crash counts only if the agent is gone before it rests. */
    public void onAgentCrashed(String agent, String cause) {
        crashes.put(agent, cause);
        decideSoon();
    }

    public void onAgentRested(String agent) {
        crashes.remove(agent);
        decideSoon();
    }

    public void onAgentGone(String agent) {
        String cause = crashes.remove(agent);
        if (cause != null && stop == null) {
            inputs.add(new RunInput.Lost(agent, cause));
        }
        agents.remove(agent);
        decideSoon();
    }

    /** Ends all work now, so that it can be resumed. The first reason to stop is the one that is recorded. */
    public void onStop(RunEnded end) {
        stopAll(end);
        decideSoon();
    }

    /** Nothing more can be recorded, so the run pauses with an end that is only in its last state. */
    public void onJournalFailed(String reason) {
        RunEnded end = new RunEnded(RunStatus.PAUSED, reason, false);
        finish(state.apply(new JournalEntry(state.seq() + 1, state.time(), null, end)));
    }

    /** The last write is done, and the messages that were waiting have been taken, so it is time to decide. */
    public void onReady() {
        readyPending = false;
        runAll(afterThisWrite);
        if (state.ended() != null) {
            finish(state);
            return;
        }
        haltIfNeeded();
        if (stop != null) {
            // Inputs that were not taken are not acknowledged either, so the inbox keeps them.
            afterNextWrite.clear();
            // An agent's last append is queued before it is gone, so the end is the last entry.
            if (agents.isEmpty()) {
                write(List.of(new EventDraft(null, stop)));
            }
        } else if (!stopCancelledAgents()) {
            decide();
        }
    }

    /** A decision looks at every agent, so one is made for all the messages that are waiting. */
    private void decideSoon() {
        if (!readyPending) {
            readyPending = true;
            ports.readySoon();
        }
    }

    private void haltIfNeeded() {
        Optional<RunEnded> halt = RunMachine.haltOf(state);
        if (stop != null || halt.isEmpty()) {
            return;
        }
        if (agents.isEmpty() || state.isCancelled()) {
            stopAll(halt.get());
        } else if (!halting) {
            halting = true;
            ports.stopAfter(GRACE_MILLIS, halt.get());
        }
    }

    private void stopAll(RunEnded end) {
        stop = stop == null ? end : stop;
        jobs.values().forEach(RunningJob::cancel);
        agents.values().forEach(RunningAgent::stop);
    }

    /** Returns whether there are any. Nothing is decided until they are gone, since each may write a last step. */
    private boolean stopCancelledAgents() {
        boolean any = false;
        for (Map.Entry<String, RunningAgent> agent : agents.entrySet()) {
            AgentEnded end = state.agents().get(agent.getKey()).ended();
            if (end != null && end.status() == TaskStatus.CANCELLED) {
                agent.getValue().stop();
                any = true;
            }
        }
        return any;
    }

    private void decide() {
        RunMachine.Decision decision = machine.decide(state, List.copyOf(inputs));
        inputs.clear();
        if (decision.events().isEmpty()) {
            runAll(afterNextWrite);
            launch(decision.jobs());
        } else {
            write(decision.events());
        }
    }

    private void write(List<EventDraft> events) {
        afterThisWrite.addAll(afterNextWrite);
        afterNextWrite.clear();
        readyPending = true;
        ports.append(events);
    }

    private void launch(List<Job> wanted) {
        // A question that was answered from another terminal is withdrawn from this one.
        Set<String> asked =
                wanted.stream().filter(Job.Ask.class::isInstance).map(Job::key).collect(Collectors.toSet());
        jobs.entrySet()
                .removeIf(job -> job.getKey().startsWith(Job.Ask.PREFIX)
                        && !asked.contains(job.getKey())
                        && job.getValue().cancel());
        for (Job job : wanted) {
            if (!(job instanceof Job.RunAgent run)) {
                jobs.computeIfAbsent(job.key(), key -> ports.startJob(job));
            } else if (!agents.containsKey(run.agent())) {
                crashes.put(run.agent(), "its actor stopped for no known reason");
                agents.put(run.agent(), ports.startAgent(run));
            }
        }
    }

    private void finish(RunState last) {
        jobs.values().forEach(RunningJob::cancel);
        ports.finish(last);
    }

    private static void runAll(List<Runnable> actions) {
        actions.forEach(Runnable::run);
        actions.clear();
    }
}
