package dev.troupe.state.run;

import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The editing tasks that a planner's new plan has dropped or rewritten. Each stays here until something lands in its
 * place. Without this, a planner could finish any run by swapping its hard tasks for ones that do nothing.
 *
 * @param successors for each such task or shard, the ids of the new plan's tasks that replace it
 * @param checks by task or shard, the checks that the new plan no longer has, until they have run on the result
 */
public record ReplacedWork(Map<String, Set<String>> successors, PSortedMap<String, OldCheck> checks) {
    static final ReplacedWork NONE = new ReplacedWork(Map.of(), TreePMap.empty());

    /**
     * @param task as it was when it was replaced
     * @param rewritten whether the planner kept the task and changed its check
     */
    public record OldCheck(TaskState task, boolean rewritten) {}

    /** @param before the tasks as they were when the planner made this plan */
    ReplacedWork replanned(TaskTable before, Plan plan) {
        Map<String, Plan.Task> specs = new HashMap<>();
        plan.tasks().forEach(spec -> specs.put(spec.id(), spec));
        Set<String> added = new HashSet<>(plan.keepChanges() ? Set.of(AgentIds.PLANNER) : Set.of());
        Set<String> rewritten = new HashSet<>();
        for (Plan.Task spec : plan.tasks()) {
            TaskState old = before.find(spec.id());
            if (old == null || (old.ending() != null && old.ending().replaced())) {
                added.add(spec.id());
            } else if (!asksTheSame(old.spec(), spec)) {
                rewritten.add(spec.id());
            }
        }
        Set<String> any = union(added, rewritten);
        Map<String, Set<String>> next = new TreeMap<>();
        successors.forEach((task, earlier) -> next.put(task, union(earlier, added)));
        List<TaskState> owed = new ArrayList<>();
        checks.values().forEach(old -> owed.add(old.task()));
        for (TaskState task : before.unfinished()) {
            String id = task.spec().id();
            // A task that the user cancelled needs no replacement.
            if (!task.spec().readOnly() && task.status() != TaskStatus.CANCELLED) {
                owed.add(task);
                if (!specs.containsKey(id)) {
                    next.put(task.id(), any);
                } else if (rewritten.contains(id)) {
                    next.put(task.id(), union(added, Set.of(id)));
                }
            }
        }
        return new ReplacedWork(next, checksGone(owed, specs));
    }

    /** The check of an {@code each} that never had shards cannot run, since it has no files. */
    private static PSortedMap<String, OldCheck> checksGone(List<TaskState> tasks, Map<String, Plan.Task> specs) {
        PSortedMap<String, OldCheck> gone = TreePMap.empty();
        for (TaskState task : tasks) {
            String check = task.spec().check();
            Plan.Task now = specs.get(task.spec().id());
            if (check != null
                    && (task.spec().each() == null || task.shard() != null)
                    && (now == null || !check.equals(now.check()))) {
                gone = gone.plus(task.id(), new OldCheck(task, now != null));
            }
        }
        return gone;
    }

    private static boolean asksTheSame(Plan.Task old, Plan.Task spec) {
        return Objects.equals(old.prompt(), spec.prompt())
                && Objects.equals(old.run(), spec.run())
                && Objects.equals(old.check(), spec.check())
                && Objects.equals(old.each(), spec.each())
                && old.readOnly() == spec.readOnly();
    }

    private static Set<String> union(Set<String> first, Set<String> second) {
        Set<String> both = new HashSet<>(first);
        both.addAll(second);
        return both;
    }

    /** @param id the id of a plan's task that has landed, or of which a shard has landed */
    ReplacedWork landed(String id) {
        return without(entry -> entry.getValue().contains(id));
    }

    ReplacedWork abandoned(String task) {
        return without(entry -> entry.getKey().equals(task)).rechecked(task);
    }

    ReplacedWork rechecked(String task) {
        return new ReplacedWork(successors, checks.minus(task));
    }

    private ReplacedWork without(Predicate<Map.Entry<String, Set<String>>> settled) {
        if (successors.isEmpty()) {
            return this;
        }
        Map<String, Set<String>> next = new TreeMap<>(successors);
        next.entrySet().removeIf(settled);
        return new ReplacedWork(next, checks);
    }
}
