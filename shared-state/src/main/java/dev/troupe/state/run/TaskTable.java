package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.event.RunEvent.TaskSharded;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.TaskState.Ending;
import dev.troupe.state.run.TaskState.Landing;
import dev.troupe.state.run.TaskState.Phase;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/**
 * A run's tasks, indexed so that a decision costs the same with ten tasks as with ten thousand. It is immutable: a
 * change is made to a copy.
 */
public final class TaskTable {
    static final TaskTable NONE = new TaskTable();
    /** The gap in {@code order} between two tasks. It leaves room for a task's shards, which sort right after it. */
    private static final long ORDER_STEP = 1L << 24;

    /** What a task that needs another can expect. */
    public enum Outlook {
        WAIT,
        DONE,
        NEVER
    }

    /** Groups of tasks that are indexed for the coordinator's decisions, in addition to the index by phase. */
    public enum Group {
        /** Pending tasks that wait for no other task. Each can start, or is to be skipped. */
        DUE,
        /** The due tasks that start with a command. */
        DUE_COMMAND,
        /** Pending tasks that are sure to need an agent. */
        PROMISED,
        /** Tasks whose work was sent back to their agent, until it is staged or deferred again. */
        MENDING
    }

    /** How many of the plan's tasks and shards have ended, of all that there are so far. */
    public record Progress(int ended, int all) {}

    private PMap<String, TaskState> byId = HashTreePMap.empty();
    private Map<Phase, TreePMap<Long, TaskState>> byPhase = new EnumMap<>(Phase.class);
    private Map<Group, TreePMap<Long, TaskState>> byGroup = new EnumMap<>(Group.class);
    private PMap<String, ShardTally> tallies = HashTreePMap.empty();
    private DependencyIndex needs = DependencyIndex.NONE;
    private ShardOrder shardOrder = ShardOrder.NONE;
    private PMap<String, Rounds> rounds = HashTreePMap.empty();
    private long lastOrder;
    private Progress progress = new Progress(0, 0);
    private boolean edits;
    private List<FileChange> landedByPlanner = List.of();

    private TaskTable() {}

    private TaskTable copy() {
        TaskTable next = new TaskTable();
        next.byId = byId;
        next.byPhase = new EnumMap<>(byPhase);
        next.byGroup = new EnumMap<>(byGroup);
        next.tallies = tallies;
        next.needs = needs;
        next.shardOrder = shardOrder;
        next.rounds = rounds;
        next.lastOrder = lastOrder;
        next.progress = progress;
        next.edits = edits;
        next.landedByPlanner = landedByPlanner;
        return next;
    }

    public @Nullable TaskState find(String id) {
        return byId.get(id);
    }

    public TaskState get(String id) {
        return requireNonNull(byId.get(id), id);
    }

    public int size() {
        return byId.size();
    }

    /** Returns the tasks in this phase, in plan order. */
    public Collection<TaskState> in(Phase phase) {
        return index(byPhase, phase).values();
    }

    /** Returns the tasks in this group, in plan order. */
    public Collection<TaskState> in(Group group) {
        return index(byGroup, group).values();
    }

    /** Whether any plan has had a task that may change files. */
    public boolean edits() {
        return edits;
    }

    /** The shards of a task that are done and have a report, in order. */
    public Collection<TaskState> reportingShardsOf(String id) {
        return tally(id).reporting().values();
    }

    /** Returns the tasks in plan order, with shards in place of their parent. */
    public List<TaskState> listed() {
        return byId.values().stream()
                .filter(task -> !isTakenOverByShards(task))
                .sorted(Comparator.comparingLong(TaskState::order))
                .toList();
    }

    /** Returns the tasks that count as the plan's work. Repairs, and tasks that a new plan replaced, are left out. */
    public List<TaskState> planned() {
        return listed().stream().filter(TaskTable::isPlanned).toList();
    }

    private static boolean isPlanned(TaskState task) {
        return !AgentIds.isRepair(task.id())
                && (task.ending() == null || !task.ending().replaced());
    }

    /** Counts the {@link #planned} tasks, except for one that only lists its files again. */
    public Progress progress() {
        return progress;
    }

    private void count(TaskState task, int sign) {
        boolean hasShards = task.phase() == Phase.SHARDED || tally(task.id()).count() > 0;
        if (isPlanned(task) && (!hasShards || task.isUnfinished())) {
            progress = new Progress(progress.ended() + (task.phase() == Phase.ENDED ? sign : 0), progress.all() + sign);
        }
    }

    /**
     * Returns the tasks that fail the run, in plan order. A repair is never among them, because verify judges its work.
     */
    public List<TaskState> unfinished() {
        return listed().stream()
                .filter(task -> task.isUnfinished() && !AgentIds.isRepair(task.id()))
                .toList();
    }

    /**
     * Whether listings show the task's shards in its place. The task itself shows again only while a new plan makes it
     * list its files again, or if that listing failed.
     */
    private boolean isTakenOverByShards(TaskState task) {
        return task.phase() == Phase.SHARDED
                || (task.phase() == Phase.ENDED
                        && !task.isUnfinished()
                        && tally(task.id()).count() > 0);
    }

    public List<TaskState> shardsOf(String id) {
        return IntStream.rangeClosed(1, tally(id).count())
                .mapToObj(number -> get(id + "." + number))
                .toList();
    }

    public boolean hasOpenShards(String id) {
        return tally(id).open() > 0;
    }

    public Rounds roundsOf(String id) {
        return rounds.getOrDefault(id, Rounds.NONE);
    }

    /** Returns a shard that {@code each.order} puts before this one and that did not finish, or null. */
    public @Nullable String blockerOf(String shard) {
        return shardOrder.blockerOf(shard);
    }

    public Outlook outlook(String id) {
        TaskState task = get(id);
        // A task that a new plan has restarted can still have shards on their way to the branch.
        if (task.phase() == Phase.SHARDED || task.isDoneOrDropped()) {
            if (tally(id).open() > 0) {
                return Outlook.WAIT;
            }
            return tally(id).unfinished() > 0 ? Outlook.NEVER : Outlook.DONE;
        }
        return task.phase() == Phase.ENDED ? Outlook.NEVER : Outlook.WAIT;
    }

    /**
     * Returns the ids that a new plan may name in {@code needs} without defining them: done tasks, and the done shards
     * of other tasks.
     */
    public Set<String> done() {
        return byId.values().stream()
                .filter(task -> outlook(task.id()) == Outlook.DONE
                        && (task.shard() == null || outlook(task.spec().id()) != Outlook.DONE))
                .map(TaskState::id)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    TaskTable put(TaskState task) {
        TaskTable next = copy();
        next.store(task);
        return next;
    }

    TaskTable withRounds(String id, Rounds changed) {
        TaskTable next = copy();
        next.rounds = rounds.plus(id, changed);
        return next;
    }

    private void store(TaskState task) {
        TaskState old = byId.get(task.id());
        if (old != null) {
            byPhase.put(old.phase(), index(byPhase, old.phase()).minus(old.order()));
            count(old, -1);
        }
        count(task, 1);
        byPhase.put(task.phase(), index(byPhase, task.phase()).plus(task.order(), task));
        if (task.shard() != null) {
            ShardTally tally = tally(task.spec().id()).plus(task, 1);
            tallies = tallies.plus(task.spec().id(), old == null ? tally : tally.plus(old, -1));
        }
        byId = byId.plus(task.id(), task);
        lastOrder = Math.max(lastOrder, task.order());
        edits |= !task.spec().readOnly();
        regroup(task);
    }

    private void regroup(TaskState task) {
        boolean pending = task.phase() == Phase.PENDING;
        boolean due = pending && !needs.holds(task.id()) && !shardOrder.holds(task.id());
        for (Group group : Group.values()) {
            boolean belongs = switch (group) {
                case DUE -> due;
                case DUE_COMMAND -> due && task.spec().run() != null;
                case PROMISED -> pending && task.spec().run() == null;
                case MENDING -> task.phase() != Phase.ENDED && task.landing().returned() != null;
            };
            TreePMap<Long, TaskState> members = index(byGroup, group);
            byGroup.put(group, belongs ? members.plus(task.order(), task) : members.minus(task.order()));
        }
    }

    /** Rebuilds the dependency index. Only a new plan or a retry can make a task wait that was not waiting before. */
    TaskTable withNeeds() {
        TaskTable next = copy();
        next.needs = DependencyIndex.NONE;
        next.shardOrder = shardOrder.restarted();
        for (TaskState task : in(Phase.ENDED)) {
            next.shardOrder = next.shardOrder.ended(task, shard -> {});
        }
        for (TaskState task : in(Phase.PENDING)) {
            List<String> all = task.spec().needs();
            if (all.stream().noneMatch(need -> outlook(need) == Outlook.NEVER)) {
                next.needs = next.needs.plus(
                        task.id(),
                        all.stream()
                                .filter(need -> outlook(need) == Outlook.WAIT)
                                .toList());
            }
            next.regroup(task);
        }
        return next;
    }

    /** Adds a task, or starts one of the same id afresh. */
    TaskTable add(Plan.Task spec, boolean network) {
        TaskState old = find(spec.id());
        TaskTable next = put(TaskState.pending(
                spec.id(), spec, old == null ? (lastOrder / ORDER_STEP + 1) * ORDER_STEP : old.order(), network, null));
        next.rounds = rounds.minus(spec.id());
        return next;
    }

    /** Gives a task that keeps its shards the keys of a new plan, which the shards of its later rounds will have. */
    TaskTable respecified(Plan.Task spec, boolean network) {
        TaskState pending = TaskState.pending(spec.id(), spec, get(spec.id()).order(), network, null);
        TaskTable next = put(pending.in(Phase.SHARDED));
        next.rounds = rounds.plus(spec.id(), roundsOf(spec.id()).withCancelled(false));
        return next;
    }

    /**
     * Queues the planner's own changes for landing, or fails them if they touch forbidden files. The changes of an
     * earlier plan stay on record, since the task has one id however often the planner works.
     */
    TaskTable withPlannersWork(String goal, List<String> forbidden) {
        TaskTable next = add(Plan.Task.prompted(AgentIds.PLANNER, false, goal), false);
        TaskState task = next.get(AgentIds.PLANNER);
        String reason = "It changed files that are protected or that verify runs: " + Text.some(forbidden, 10) + ".";
        return next.put(
                forbidden.isEmpty()
                        ? task.in(Phase.QUEUED)
                        : task.ended(new Ending(TaskStatus.FAILED, null, reason, false)));
    }

    /** The planner's task never works: its agent's events are about planning. */
    private TaskTable afterPlanner(TaskState task, Event event, AgentTable agents) {
        if (event instanceof AgentEvent) {
            return this;
        } else if (event instanceof TaskLanded landed) {
            List<FileChange> all = Stream.concat(landedByPlanner.stream(), landed.changes().stream())
                    .distinct()
                    .toList();
            TaskTable next = put(task.in(Phase.STAGED, new Landing(0, null, List.of(), landed.commit(), all))
                    .ended(new Ending(TaskStatus.DONE, null, null, false)));
            next.landedByPlanner = all;
            return next;
        }
        return after(task, event, agents);
    }

    TaskTable apply(String id, Event event, AgentTable agents) {
        TaskState task = find(id);
        // The file list of a task can still arrive after the task was cancelled.
        if (task == null
                || (task.phase() == Phase.ENDED && (event instanceof TaskSharded || event instanceof TaskClosed))) {
            return this;
        }
        TaskTable next = id.equals(AgentIds.PLANNER) ? afterPlanner(task, event, agents) : after(task, event, agents);
        if (next == this) {
            return this;
        }
        String parent = task.spec().id();
        AgentView agent = agents.find(id);
        if (task.shard() != null
                && next.get(id).isDone()
                && agent != null
                && !agent.report().isBlank()) {
            next.tallies = next.tallies.plus(parent, next.tally(parent).reported(next.get(id)));
        }
        if (task.shard() != null && task.phase() != Phase.ENDED && next.get(id).phase() == Phase.ENDED) {
            next.afterShard(next.get(id));
        }
        if (!needs.waitersOf(parent).isEmpty() && next.outlook(parent) != Outlook.WAIT) {
            next.needs = next.needs.settled(parent, next.outlook(parent));
            needs.waitersOf(parent).forEach(waiter -> next.regroup(next.get(waiter)));
        }
        return next;
    }

    /** Releases the shards that waited for this one. If it was the last of a round, its task is to list files again. */
    private void afterShard(TaskState shard) {
        List<String> released = new ArrayList<>();
        shardOrder = shardOrder.ended(shard, released::add);
        released.forEach(waiter -> regroup(get(waiter)));
        TaskState parent = get(shard.spec().id());
        if (parent.phase() != Phase.SHARDED || !parent.spec().hasRounds()) {
            return;
        }
        if (shard.isDone() && !shard.landing().changes().isEmpty()) {
            rounds = rounds.plus(parent.id(), roundsOf(parent.id()).withChange());
        }
        if (outlook(parent.id()) == Outlook.DONE) {
            // A new plan may have given the task further needs.
            needs = needs.plus(
                    parent.id(),
                    parent.spec().needs().stream()
                            .filter(need -> outlook(need) == Outlook.WAIT)
                            .toList());
            store(parent.reopened());
        }
    }

    /** Returns a new copy that the caller may change, or this table if the event changes nothing. */
    private TaskTable after(TaskState task, Event event, AgentTable agents) {
        if (event instanceof TaskSharded sharded) {
            return shard(task, sharded);
        } else if (event instanceof RunEvent.CancelAsked && task.phase() == Phase.SHARDED) {
            return withRounds(task.id(), roundsOf(task.id()).withCancelled(true));
        }
        return TaskTransition.after(task, event, agents).map(this::put).orElse(this);
    }

    private TaskTable shard(TaskState parent, TaskSharded sharded) {
        TaskTable next = put(parent.in(Phase.SHARDED));
        int number = tally(parent.id()).count();
        next.shardOrder = shardOrder.plus(parent.id(), number + 1, sharded);
        next.rounds = rounds.plus(parent.id(), roundsOf(parent.id()).next());
        for (TaskSharded.Shard shard : sharded.shards()) {
            number++;
            TaskState.Shard part =
                    new TaskState.Shard(shard.files(), shard.folder(), sharded.moves(), shard.diagnostics());
            next.store(TaskState.pending(
                    parent.id() + "." + number, parent.spec(), parent.order() + number, parent.network(), part));
        }
        return next;
    }

    private static <K> TreePMap<Long, TaskState> index(Map<K, TreePMap<Long, TaskState>> indexes, K key) {
        return indexes.getOrDefault(key, TreePMap.empty());
    }

    private ShardTally tally(String id) {
        return tallies.getOrDefault(id, ShardTally.NONE);
    }
}
