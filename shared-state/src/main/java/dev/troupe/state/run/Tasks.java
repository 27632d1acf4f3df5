package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.AgentEvent.AgentAssigned;
import dev.troupe.state.AgentEvent.AgentEnded;
import dev.troupe.state.AgentEvent.AgentReopened;
import dev.troupe.state.Event;
import dev.troupe.state.Plan;
import dev.troupe.state.RunEvent.LandingDeferred;
import dev.troupe.state.RunEvent.LandingReturned;
import dev.troupe.state.RunEvent.LandingStaged;
import dev.troupe.state.RunEvent.TaskClosed;
import dev.troupe.state.RunEvent.TaskLanded;
import dev.troupe.state.RunEvent.TaskSharded;
import dev.troupe.state.TaskStatus;
import dev.troupe.state.run.TaskState.Ending;
import dev.troupe.state.run.TaskState.Landing;
import dev.troupe.state.run.TaskState.Phase;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/** A run's tasks, indexed by phase so that a decision costs the same with ten tasks as with ten thousand. */
public final class Tasks {
    static final Tasks NONE = new Tasks(HashTreePMap.empty(), HashTreePMap.empty(), HashTreePMap.empty(), 0);
    /** Room in {@code order} for a task's shards, which sort right after it. */
    private static final long ORDER_STEP = 1L << 24;

    /** What a task that needs another can expect. */
    public enum Outlook {
        WAIT,
        DONE,
        NEVER
    }

    /** The shards of one task: how many there have been, how many are open, and how many are unfinished. */
    private record Tally(int count, int open, int unfinished) {
        static final Tally NONE = new Tally(0, 0, 0);

        Tally plus(TaskState shard, int sign) {
            return new Tally(
                    count + sign,
                    open + (shard.phase() == Phase.ENDED ? 0 : sign),
                    unfinished + (shard.isUnfinished() ? sign : 0));
        }
    }

    private final PMap<String, TaskState> byId;
    private final PMap<Phase, TreePMap<Long, TaskState>> byPhase;
    private final PMap<String, Tally> tallies;
    private final long lastOrder;

    private Tasks(
            PMap<String, TaskState> byId,
            PMap<Phase, TreePMap<Long, TaskState>> byPhase,
            PMap<String, Tally> tallies,
            long lastOrder) {
        this.byId = byId;
        this.byPhase = byPhase;
        this.tallies = tallies;
        this.lastOrder = lastOrder;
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

    /** In plan order. */
    public Collection<TaskState> in(Phase phase) {
        return index(phase).values();
    }

    /** In plan order, with shards in place of their parent. */
    public List<TaskState> listed() {
        return byId.values().stream()
                .filter(task -> task.phase() != Phase.SHARDED)
                .sorted(Comparator.comparingLong(TaskState::order))
                .toList();
    }

    public List<TaskState> shardsOf(String id) {
        return IntStream.rangeClosed(1, tally(id).count())
                .mapToObj(number -> get(id + "." + number))
                .toList();
    }

    public Outlook outlook(String id) {
        TaskState task = get(id);
        if (task.phase() == Phase.SHARDED) {
            if (tally(id).open() > 0) {
                return Outlook.WAIT;
            }
            return tally(id).unfinished() > 0 ? Outlook.NEVER : Outlook.DONE;
        }
        if (task.phase() == Phase.ENDED) {
            return task.isDone() ? Outlook.DONE : Outlook.NEVER;
        }
        return Outlook.WAIT;
    }

    /** The ids that a new plan may need without having them. */
    public Set<String> done() {
        return byId.values().stream()
                .filter(task -> task.shard() == null && outlook(task.id()) == Outlook.DONE)
                .map(TaskState::id)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    Tasks put(TaskState task) {
        TaskState old = byId.get(task.id());
        PMap<Phase, TreePMap<Long, TaskState>> phases = old == null
                ? byPhase
                : byPhase.plus(old.phase(), index(old.phase()).minus(old.order()));
        phases = phases.plus(
                task.phase(),
                phases.getOrDefault(task.phase(), TreePMap.empty()).plus(task.order(), task));
        PMap<String, Tally> counted = tallies;
        if (task.shard() != null) {
            Tally tally = tally(task.spec().id()).plus(task, 1);
            counted = tallies.plus(task.spec().id(), old == null ? tally : tally.plus(old, -1));
        }
        return new Tasks(byId.plus(task.id(), task), phases, counted, Math.max(lastOrder, task.order()));
    }

    /** Adds a task, or starts one of the same id afresh. */
    Tasks add(Plan.Task spec, boolean network) {
        TaskState old = find(spec.id());
        return put(TaskState.pending(
                spec.id(), spec, old == null ? (lastOrder / ORDER_STEP + 1) * ORDER_STEP : old.order(), network, null));
    }

    Tasks apply(String id, Event event, Agents agents) {
        TaskState task = find(id);
        // The files of a task that was cancelled meanwhile can still come in.
        if (task == null
                || (task.phase() == Phase.ENDED && (event instanceof TaskSharded || event instanceof TaskClosed))) {
            return this;
        }
        Landing landing = task.landing();
        if (event instanceof AgentAssigned || event instanceof AgentReopened) {
            return put(task.in(Phase.WORKING));
        } else if (event instanceof AgentEnded end && task.phase() == Phase.WORKING) {
            boolean lands = end.status() == TaskStatus.DONE && agents.get(id).hasWork();
            return put(
                    lands
                            ? task.in(Phase.QUEUED)
                            : task.ended(new Ending(end.status(), end.limit(), end.reason(), false)));
        } else if (event instanceof TaskSharded sharded) {
            return shard(task, sharded);
        } else if (event instanceof TaskClosed closed) {
            return put(task.ended(new Ending(closed.status(), null, closed.reason(), false)));
        } else if (event instanceof LandingStaged staged) {
            return put(task.in(
                    Phase.STAGED, new Landing(landing.returns(), null, List.of(), staged.commit(), staged.changes())));
        } else if (event instanceof LandingDeferred deferred) {
            return put(task.in(Phase.QUEUED, new Landing(landing.returns(), null, deferred.paths(), null, List.of())));
        } else if (event instanceof LandingReturned returned) {
            return put(
                    task.in(Phase.RETURNED, new Landing(landing.returns() + 1, returned, List.of(), null, List.of())));
        } else if (event instanceof TaskLanded) {
            return put(task.ended(new Ending(TaskStatus.DONE, null, null, false)));
        }
        return this;
    }

    private Tasks shard(TaskState parent, TaskSharded sharded) {
        Tasks next = put(parent.in(Phase.SHARDED));
        int number = tally(parent.id()).count();
        for (TaskSharded.Shard shard : sharded.shards()) {
            number++;
            TaskState.Shard part = new TaskState.Shard(shard.files(), shard.folder(), sharded.moves());
            next = next.put(TaskState.pending(
                    parent.id() + "." + number, parent.spec(), parent.order() + number, parent.network(), part));
        }
        return next;
    }

    Tasks unstaged() {
        Tasks next = this;
        for (TaskState task : in(Phase.STAGED)) {
            next = next.put(
                    task.in(Phase.QUEUED, new Landing(task.landing().returns(), null, List.of(), null, List.of())));
        }
        return next;
    }

    /** Reopens what is unfinished. An answer that was given without those tasks is given again. */
    Tasks retried() {
        Tasks next = this;
        for (TaskState task : in(Phase.ENDED)) {
            if (task.isUnfinished() && !AgentIds.isRepair(task.id())) {
                next = next.put(task.reopened());
            }
        }
        TaskState answer = find(AgentIds.ANSWER);
        return answer == null || next == this ? next : next.put(answer.reopened());
    }

    /** Takes a plan on. What is done or about to land stays, as does running work whose task is unchanged. */
    Tasks replaced(Plan plan, boolean network) {
        Map<String, Plan.Task> specs = new LinkedHashMap<>();
        plan.tasks().forEach(spec -> specs.put(spec.id(), spec));
        Tasks next = this;
        for (TaskState old : listed()) {
            Plan.Task spec = specs.get(old.spec().id());
            if (stays(old, spec)) {
                continue;
            }
            boolean sameShard = old.shard() != null
                    && spec != null
                    && Objects.equals(spec.each(), old.spec().each());
            next = next.put(
                    spec != null && sameShard
                            ? TaskState.pending(old.id(), spec, old.order(), network, old.shard())
                            : old.ended(new Ending(TaskStatus.CANCELLED, null, "A new plan replaced it.", true)));
        }
        for (TaskState parent : in(Phase.SHARDED)) {
            // Its shards are gone, so a later plan must not take it for done.
            if (!specs.containsKey(parent.id()) && outlook(parent.id()) != Outlook.DONE) {
                next = next.put(parent.ended(new Ending(TaskStatus.CANCELLED, null, "A new plan replaced it.", true)));
            }
        }
        for (Plan.Task spec : plan.tasks()) {
            TaskState old = find(spec.id());
            boolean keepsShards = old != null
                    && old.phase() == Phase.SHARDED
                    && (Objects.equals(spec.each(), old.spec().each()) || outlook(spec.id()) == Outlook.DONE);
            boolean keepsTask = old != null
                    && old.phase() != Phase.SHARDED
                    && !old.status().equals(TaskStatus.CANCELLED)
                    && stays(old, spec);
            if (!keepsShards && !keepsTask) {
                next = next.add(spec, network);
            }
        }
        return next;
    }

    private static boolean stays(TaskState old, Plan.@Nullable Task spec) {
        return switch (old.phase()) {
            case QUEUED, STAGED -> true;
            case ENDED -> !old.isUnfinished();
            case WORKING, RETURNED -> old.spec().equals(spec);
            case PENDING, SHARDED -> false;
        };
    }

    private TreePMap<Long, TaskState> index(Phase phase) {
        return byPhase.getOrDefault(phase, TreePMap.empty());
    }

    private Tally tally(String id) {
        return tallies.getOrDefault(id, Tally.NONE);
    }
}
