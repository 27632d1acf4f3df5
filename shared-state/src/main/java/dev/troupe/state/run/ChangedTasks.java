package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * The tasks and shards that a new plan changed when it was too late to run them again. Each keeps the version that it
 * ran, and takes the plan's version when it is redone.
 */
public final class ChangedTasks {
    static final ChangedTasks NONE = new ChangedTasks(HashTreePMap.empty());

    /** @param unused whether all of the task was done, so that no shard runs this version */
    record Version(Plan.Task spec, boolean network, boolean unused) {}

    private final PMap<String, Version> byId;

    private ChangedTasks(PMap<String, Version> byId) {
        this.byId = byId;
    }

    /**
     * @param tasks the tasks once the new plan has replaced what it can
     * @param previous the plan before it
     */
    ChangedTasks replanned(TaskTable tasks, PlanningState.Authored previous, PlanningState.Authored plan) {
        Map<String, Plan.Task> earlier = new HashMap<>();
        previous.plan().tasks().forEach(spec -> earlier.put(spec.id(), spec));
        PMap<String, Version> next = byId;
        for (Plan.Task spec : plan.plan().tasks()) {
            List<TaskState> shards = tasks.shardsOf(spec.id());
            TaskState whole = tasks.get(spec.id());
            boolean unused = whole.phase() != TaskState.Phase.PENDING
                    && shards.stream().noneMatch(shard -> shard.phase() == TaskState.Phase.PENDING);
            // A task that was redone with advice differs from every plan, so the two plans are compared as well.
            boolean edited = !spec.equals(earlier.get(spec.id())) && (!unused || plan.by() == RunEvent.Author.USER);
            for (TaskState task :
                    Stream.concat(Stream.of(whole), shards.stream()).toList()) {
                if (task.spec().equals(spec)) {
                    next = next.minus(task.id());
                } else if (edited) {
                    next = next.plus(task.id(), new Version(spec, plan.network(), unused));
                }
            }
        }
        return new ChangedTasks(next);
    }

    /** Forgets the tasks that a rewrite has given another version, unless a task has yet to list other files. */
    ChangedTasks rewritten(TaskTable before, TaskTable after) {
        return new ChangedTasks(byId.minusAll(byId.keySet().stream()
                .filter(id -> !before.get(id).spec().equals(after.get(id).spec()))
                .filter(id -> after.get(id).shard() != null
                        || Objects.equals(
                                after.get(id).spec().each(),
                                requireNonNull(byId.get(id)).spec().each()))
                .toList()));
    }

    /** Returns the plan's version of a task or a shard, or null if it has that version already. */
    @Nullable
    Version of(String id) {
        return byId.get(id);
    }

    /** Returns the task, or those of its shards, whose landed work was done in another way than the plan now says. */
    public List<TaskState> doneOtherwise(TaskTable tasks, String id) {
        if (byId.isEmpty() || tasks.find(id) == null) {
            return List.of();
        }
        return Stream.concat(Stream.of(tasks.get(id)), tasks.shardsOf(id).stream())
                .filter(task -> task.shard() != null || tasks.shardsOf(id).isEmpty())
                .filter(this::isDoneOtherwise)
                .toList();
    }

    List<String> warnings(String run, TaskTable tasks) {
        return byId.entrySet().stream()
                .filter(entry -> entry.getValue().unused())
                .map(entry -> entry.getValue().spec().id())
                .distinct()
                .filter(id -> !doneOtherwise(tasks, id).isEmpty())
                .sorted()
                .map(id -> "The plan changed the task '" + id + "' after it was done, so the branch holds the result of"
                        + " its earlier version. To run the change, redo it: troupe redo " + run + " " + id)
                .toList();
    }

    private boolean isDoneOtherwise(TaskState task) {
        Version version = byId.get(task.id());
        return version != null && task.isDone() && !isSameWork(task.spec(), version.spec());
    }

    private static boolean isSameWork(Plan.Task one, Plan.Task other) {
        return isSameText(one.run(), other.run())
                && isSameText(one.prompt(), other.prompt())
                && isSameText(one.check(), other.check())
                && Objects.equals(one.each(), other.each())
                && Objects.equals(one.scope(), other.scope())
                && one.readOnly() == other.readOnly();
    }

    private static boolean isSameText(@Nullable String one, @Nullable String other) {
        return requireNonNullElse(one, "")
                .strip()
                .equals(requireNonNullElse(other, "").strip());
    }
}
