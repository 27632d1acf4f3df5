package dev.troupe.coordinator.machine;

import static java.util.Objects.requireNonNull;

import dev.troupe.config.settings.Limits;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.RunEvent.ChatSaid;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.event.RunEvent.NodeJoined;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskRequeued;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.NodeTable;
import dev.troupe.state.run.ReworkState;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskState.Phase;
import dev.troupe.state.run.TaskTable;
import dev.troupe.support.text.Text;
import java.util.List;

/** Starts tasks whose needs are done, as slots come free, and sends returned work back to its author. */
final class Scheduler {
    private static final int MAX_RETURNS = 3;
    /** This limit counts tasks and shards together. */
    static final int MAX_TASKS = 50_000;
    /** Up to this many changes may wait for another task to resolve a conflict. Each one beyond that takes a slot. */
    static final int MAX_DEFERRED = 32;

    private final DecisionContext now;
    private final AssignmentBuilder assignments;
    private final ShardGate gate;
    private int free;

    Scheduler(DecisionContext now) {
        this.now = now;
        this.assignments = new AssignmentBuilder(now);
        this.gate = new ShardGate(now);
        this.free = parallel(now.rules().settings(), now.state().nodes());
    }

    /**
     * On a cluster, no more tasks start than the nodes have slots, because a task that waited for a slot would start
     * from a stale tip. If there is no node at all, one task starts and waits for one.
     */
    private static int parallel(Settings settings, NodeTable nodes) {
        if (settings.cluster() == null) {
            return settings.count(Option.PARALLEL);
        }
        int slots =
                Math.max(1, nodes.present().stream().mapToInt(NodeJoined::slots).sum());
        return settings.isSet(Option.PARALLEL) ? Math.min(slots, settings.count(Option.PARALLEL)) : slots;
    }

    void advance() {
        LearningStep.endNeedless(now);
        DelegationStep delegations = new DelegationStep(now);
        // A task that waits for an absent person or for a resume has given up its slot, and is not in this list.
        for (String task : now.state().agents().moving()) {
            if (free <= 0) {
                break;
            }
            free--;
            delegations.advance(task).forEach(now::want);
        }
        free -= delegations.beingAsked();
        now.state().tasks().in(Phase.RETURNED).forEach(this::takeBack);
        if (free > 0 && !now.runPolicy().keepGreen()) {
            // A change keeps its slot until it lands, so that the next task starts from a tip that includes it.
            TaskTable tasks = now.state().tasks();
            free -= tasks.in(Phase.STAGED).size()
                    + Math.max(
                            new LandingQueue(now).ready().size(),
                            tasks.in(Phase.QUEUED).size() - MAX_DEFERRED);
        }
        // While agents are blocked, as by a spent budget or a missing model, only tasks that begin with a command
        // start. Any other task would wait while its starting point grew stale.
        TaskTable.Group due =
                now.state().agents().blocked().isEmpty() ? TaskTable.Group.DUE : TaskTable.Group.DUE_COMMAND;
        for (TaskState task : now.state().tasks().in(due)) {
            if (free <= 0) {
                break;
            }
            consider(task);
        }
    }

    private void takeBack(TaskState task) {
        LandingReturned returned = requireNonNull(task.landing().returned());
        boolean conflict = !returned.conflicts().isEmpty();
        if (task.id().equals(AgentIds.PLANNER)) {
            now.emit(task.id(), PlannersWork.failure(returned));
        } else if (task.landing().returns() >= MAX_RETURNS
                || (!conflict && task.spec().prompt() == null)) {
            now.emit(
                    task.id(),
                    new TaskClosed(
                            TaskStatus.FAILED,
                            conflict
                                    ? "It conflicted " + MAX_RETURNS + " times with other tasks, last in "
                                            + Text.some(returned.conflicts(), 5) + "."
                                    : "Its change turns verify red: "
                                            + Text.line(Text.clipMiddle(returned.detail(), 300), 400)));
        } else if (free > 0) {
            free--;
            AgentView agent = now.state().agents().get(task.id());
            boolean byCommand = agent.assignment().commands().run() != null && agent.steps() == 0;
            if (conflict && byCommand) {
                start(task);
            } else {
                now.emit(
                        task.id(),
                        new AgentReopened(
                                returned.base(),
                                returned.snapshot(),
                                new BriefWriter(now).returned(task, returned),
                                returned.conflicts(),
                                null));
            }
        }
    }

    private void consider(TaskState task) {
        TaskTable tasks = now.state().tasks();
        for (String need : task.spec().needs()) {
            if (tasks.outlook(need) == TaskTable.Outlook.NEVER) {
                now.emit(task.id(), new TaskClosed(TaskStatus.SKIPPED, "It needs " + need + ", which did not finish."));
                return;
            }
        }
        String blocker = tasks.blockerOf(task.id());
        if (blocker != null) {
            now.emit(
                    task.id(),
                    new TaskClosed(TaskStatus.SKIPPED, "It comes after " + blocker + ", which did not finish."));
            return;
        }
        if (isHeldBack(task) || PlannersWork.holdsBack(now, task) || gate.holds(task)) {
            return;
        }
        ReworkState.Carried work = now.state().rework().carried(task);
        if (work != null) {
            if (work.after().stream().noneMatch(other -> tasks.outlook(other) == TaskTable.Outlook.WAIT)) {
                now.emit(task.id(), new TaskRequeued(work.commit()));
            }
            return;
        }
        free--;
        if (task.spec().each() != null && task.shard() == null) {
            new ShardListing(now, task).advance();
        } else if (task.id().equals(AgentIds.CHAT)) {
            nextTurn(task, requireNonNull(now.state().said()));
        } else {
            start(task);
        }
    }

    private boolean isHeldBack(TaskState task) {
        TaskTable tasks = now.state().tasks();
        if (task.id().equals(AgentIds.CHAT)) {
            return now.state().said() == null;
        }
        if (task.shard() == null
                && (task.spec().hasRounds() || now.state().rework().newFiles(task.id()) != null)) {
            // The shards of an earlier plan or base that are about to land would change the list.
            return tasks.hasOpenShards(task.id());
        }
        return task.id().equals(AgentIds.ANSWER)
                && (tasks.in(Phase.PENDING).size() > 1
                        || !tasks.in(Phase.WORKING).isEmpty());
    }

    private void start(TaskState task) {
        if (task.shard() != null && assignments.filesOf(task).isEmpty()) {
            now.emit(task.id(), new TaskClosed(TaskStatus.DONE, "Other tasks deleted its files."));
        } else {
            Assignment fresh = LearningStep.assignmentOf(now, task);
            now.emit(task.id(), MendedCheck.reopening(now.state(), task, fresh).orElse(new AgentAssigned(fresh)));
        }
    }

    /** Work of a turn that did not finish stays in the agent's files, and lands with a later turn. */
    private void nextTurn(TaskState task, ChatSaid said) {
        AgentView agent = now.state().agents().find(task.id());
        if (agent == null || said.fresh()) {
            start(task);
            return;
        }
        String tip = now.state().integration().tip();
        boolean unlanded = agent.hasWork() && requireNonNull(agent.ended()).status() != TaskStatus.DONE;
        Limits limits = now.rules().settings().agentLimits();
        now.emit(
                task.id(),
                new AgentReopened(
                        unlanded ? agent.base() : tip,
                        unlanded ? agent.snapshot() : tip,
                        said.text(),
                        List.of(),
                        limits));
    }
}
