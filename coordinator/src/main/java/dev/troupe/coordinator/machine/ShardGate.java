package dev.troupe.coordinator.machine;

import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskTable;
import dev.troupe.support.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Holds a task's shards back while it would be wasteful to start them: until a command is learnt, beyond the sample,
 * and once the shards all fail. One instance serves one pass of the scheduler, and looks at each task once.
 */
final class ShardGate {
    private final DecisionContext now;
    private final Map<String, Predicate<String>> admitted = new HashMap<>();

    ShardGate(DecisionContext now) {
        this.now = now;
    }

    boolean holds(TaskState task) {
        // A commit that only has to land on a new base costs nothing.
        return task.shard() != null
                && now.state().rework().carried(task) == null
                && !admitted.computeIfAbsent(task.spec().id(), id -> admitted(task))
                        .test(task.id());
    }

    private Predicate<String> admitted(TaskState shard) {
        String task = shard.spec().id();
        if (!now.state().failures().stopping(task).isEmpty()) {
            return id -> false;
        }
        if (shard.spec().learn() && new LearningStep(now, shard).advance()) {
            return now.state().learning().of(shard.spec()).examples()::contains;
        }
        if (now.rules().settings().isSet(Option.SAMPLE)) {
            pick(now, task, Integer.MAX_VALUE, List.of(), false);
            return Set.copyOf(now.state().sample().of(task))::contains;
        }
        return id -> true;
    }

    /**
     * Picks up to {@code count} more shards to go first, spread evenly over those that can start. It picks no more
     * than the sample, if one is being taken, has room for.
     *
     * @param taken shards that were picked before
     */
    static void pick(DecisionContext now, String task, int count, List<String> taken, boolean examples) {
        Settings settings = now.rules().settings();
        boolean sampling = settings.isSet(Option.SAMPLE);
        Set<String> sample = Set.copyOf(now.state().sample().of(task));
        int wanted = sampling ? Math.min(count, settings.count(Option.SAMPLE) - sample.size()) : count;
        if (wanted <= 0) {
            return;
        }
        List<String> due = now.state().tasks().in(TaskTable.Group.DUE).stream()
                .filter(shard -> shard.shard() != null && shard.spec().id().equals(task))
                .map(TaskState::id)
                .filter(id -> !taken.contains(id) && !(sampling && sample.contains(id)))
                .toList();
        int parts = Math.min(wanted, due.size());
        List<String> picked = IntStream.range(0, parts)
                .mapToObj(part -> due.get((int) ((2L * part + 1) * due.size() / (2L * parts))))
                .toList();
        if (!picked.isEmpty()) {
            now.emit(task, new RunEvent.ShardsPicked(picked, examples, sampling));
        }
    }

    /** Pauses a run that has nothing left to do but shards that are held back. Returns whether it did. */
    static boolean pause(DecisionContext now) {
        RunState state = now.state();
        if (!state.agents().blocked().isEmpty() || !state.approvals().isEmpty()) {
            return false;
        }
        List<TaskState> pending = List.copyOf(state.tasks().in(TaskState.Phase.PENDING));
        for (TaskState task : pending) {
            List<String> failed = state.failures().stopping(task.spec().id());
            if (!failed.isEmpty()) {
                TaskState.Ending last =
                        state.tasks().get(failed.get(failed.size() - 1)).ending();
                now.end(
                        RunStatus.PAUSED,
                        Text.count(failed.size(), "shard") + " of "
                                + task.spec().id()
                                + " failed and none is done, so no more were started."
                                + (last == null || last.reason() == null ? "" : " The last: " + last.reason()));
                return true;
            }
        }
        if (pending.isEmpty() || !now.rules().settings().isSet(Option.SAMPLE)) {
            return false;
        }
        SampleEstimate estimate = new SampleEstimate(state);
        now.emit(null, estimate.event());
        now.end(RunStatus.PAUSED, estimate.text());
        return true;
    }
}
