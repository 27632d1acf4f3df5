package dev.troupe.coordinator.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.runtime.RunResources;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How many shards and files each task of a plan would have on one commit. */
public record ShardCounts(List<Task> tasks, List<String> warnings) {
    /**
     * A task with no {@code each} is one shard with no files.
     *
     * @param waitsFor the key of the command that has to run before the counts are known. They are null until then.
     */
    public record Task(
            String id,
            @Nullable Integer shards,
            @Nullable Integer files,
            @Nullable String waitsFor) {}

    /** @param mayRunCommands whether {@code each.from} and {@code each.order} may run, after the policy's setup */
    public static ShardCounts of(
            RunResources resources, String commit, Plan plan, RunPolicy policy, boolean mayRunCommands)
            throws IOException, InterruptedException {
        List<Task> tasks = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (Plan.Task task : plan.tasks()) {
            Plan.Each each = task.each();
            if (each == null) {
                tasks.add(new Task(task.id(), 1, 0, null));
            } else if (!mayRunCommands && !task.eachCommands().isEmpty()) {
                tasks.add(new Task(task.id(), null, null, each.from() == null ? "each.order" : "each.from"));
            } else {
                Job.ListShards job = new Job.ListShards(
                        task.id(),
                        each,
                        commit,
                        0,
                        task.readOnly() ? List.of() : policy.protect(),
                        Set.of(),
                        List.of(),
                        Integer.MAX_VALUE,
                        policy.provision(),
                        requireNonNullElse(plan.network(), true),
                        each.optional(),
                        null,
                        null);
                tasks.add(count(task, new Sharder(resources, job).list(), warnings));
            }
        }
        return new ShardCounts(tasks, warnings);
    }

    private static Task count(Plan.Task task, List<EventDraft> listing, List<String> warnings) {
        List<RunEvent.TaskSharded.Shard> shards = List.of();
        for (EventDraft draft : listing) {
            if (draft.event() instanceof RunEvent.RunWarned warned) {
                warnings.add(warned.text());
            } else if (draft.event() instanceof RunEvent.TaskSharded sharded) {
                shards = sharded.shards();
            } else if (draft.event() instanceof RunEvent.TaskClosed closed && closed.status() != TaskStatus.DONE) {
                warnings.add(task.id() + " would fail"
                        + (task.needs().isEmpty() ? ". " : ", unless the tasks before it change this. ")
                        + closed.reason());
            }
        }
        return new Task(
                task.id(),
                shards.size(),
                shards.stream().mapToInt(shard -> shard.files().size()).sum(),
                null);
    }
}
