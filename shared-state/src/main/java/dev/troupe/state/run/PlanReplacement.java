package dev.troupe.state.run;

import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.TaskState.Ending;
import dev.troupe.state.run.TaskState.Phase;
import dev.troupe.state.run.TaskTable.Outlook;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a run's tasks with those of a new plan. Work that is done or about to land is kept, and so is running work
 * whose task is unchanged.
 */
public final class PlanReplacement {
    public static final String REASON = "A new plan replaced it.";
    static final Ending REPLACED = new Ending(TaskStatus.CANCELLED, null, REASON, true);

    private PlanReplacement() {}

    static TaskTable of(TaskTable before, Plan plan, boolean network) {
        Map<String, Plan.Task> specs = new LinkedHashMap<>();
        plan.tasks().forEach(spec -> specs.put(spec.id(), spec));
        TaskTable next = before;
        for (TaskState old : before.listed()) {
            Plan.Task spec = specs.get(old.spec().id());
            if (!stays(old, spec) && !(plan.keepChanges() && old.id().equals(AgentIds.PLANNER))) {
                next = next.put(
                        spec != null && old.shard() != null && hasSameEach(before.get(spec.id()), spec)
                                ? TaskState.pending(old.id(), spec, old.order(), network, old.shard())
                                : old.ended(replaced(old)));
            }
        }
        for (TaskState parent : before.in(Phase.SHARDED)) {
            // The task's shards are gone, so a later plan must not take the task for done.
            if (!specs.containsKey(parent.id()) && before.outlook(parent.id()) != Outlook.DONE) {
                next = next.put(parent.ended(REPLACED));
            }
        }
        for (Plan.Task spec : plan.tasks()) {
            if (!isKept(before, spec)) {
                next = next.add(spec, network);
            } else if (spec.hasRounds()
                    && hasSameEach(before.get(spec.id()), spec)
                    && before.outlook(spec.id()) != Outlook.DONE) {
                next = next.respecified(spec, network);
            }
        }
        return next.withNeeds();
    }

    /**
     * Ends a task that was replaced. It no longer fails the run, so only its reason tells the user what was left
     * undone.
     */
    private static Ending replaced(TaskState old) {
        String before = old.ending() == null ? null : old.ending().reason();
        return before == null ? REPLACED : new Ending(TaskStatus.CANCELLED, null, REASON + " " + before, true);
    }

    private static boolean isKept(TaskTable before, Plan.Task spec) {
        TaskState old = before.find(spec.id());
        if (old != null && old.phase() == Phase.SHARDED) {
            return hasSameEach(old, spec) || before.outlook(spec.id()) == Outlook.DONE;
        }
        return old != null && old.status() != TaskStatus.CANCELLED && stays(old, spec);
    }

    private static boolean hasSameEach(TaskState parent, Plan.Task spec) {
        return parent.phase() == Phase.SHARDED
                && Objects.equals(spec.each(), parent.spec().each());
    }

    private static boolean stays(TaskState old, Plan.@Nullable Task spec) {
        return switch (old.phase()) {
            case QUEUED, STAGED -> true;
            case ENDED -> !old.isUnfinished();
            case WORKING, RETURNED -> old.spec().equals(spec);
            case PENDING, SHARDED -> false;
        };
    }
}
