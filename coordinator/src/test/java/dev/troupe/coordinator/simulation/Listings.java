package dev.troupe.coordinator.simulation;

import static dev.troupe.coordinator.simulation.Invariant.A_SHARD_STARTS_FROM_THOSE_BEFORE_IT;
import static dev.troupe.coordinator.simulation.Invariant.ROUNDS_END_WITH_NO_FILE_LEFT_OR_FAIL;

import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The referee's view of the rounds of {@code each.from} and the order of {@code each.order}. */
final class Listings {
    private final FakeGit git;
    private final Landings landings;
    private final Map<String, Set<String>> earlierShards = new HashMap<>();
    private final Map<String, Integer> rounds = new HashMap<>();
    /** The tasks whose command named files when it last ran. */
    private final Set<String> unconfirmed = new HashSet<>();

    Listings(FakeGit git, Landings landings) {
        this.landings = landings;
        this.git = git;
    }

    void recorded(JournalEntry entry, RunState before, RunState after) {
        String id = entry.agent();
        if (entry.event() instanceof RunEvent.TaskSharded listing
                && before.tasks().get(id).phase() != TaskState.Phase.ENDED) {
            listed(before.tasks().get(id), listing, before);
        } else if (entry.event() instanceof RunEvent.TaskClosed closed && closed.status() == TaskStatus.DONE) {
            unconfirmed.remove(id);
        } else if (entry.event() instanceof RunEvent.PlanAccepted
                || entry.event() instanceof RunEvent.BranchRewritten
                || (entry.event() instanceof RunEvent.RunResumed resumed && resumed.retry())) {
            rounds.clear();
        } else if (entry.event() instanceof AgentAssigned assigned && earlierShards.containsKey(id)) {
            // The user may have had an earlier shard done again while this one's work was on its way.
            if (after.tasks().get(id).landing().returns() > 0) {
                return;
            }
            for (String earlier : earlierShards.get(id)) {
                A_SHARD_STARTS_FROM_THOSE_BEFORE_IT.require(
                        after.tasks().get(earlier).isDoneOrDropped()
                                && git.isAncestor(
                                        landings.commitOf(earlier),
                                        assigned.assignment().base()),
                        () -> id + " starts without " + earlier);
            }
        } else if (entry.event() instanceof RunEvent.RunEnded end && end.status() == RunStatus.SUCCEEDED) {
            for (String task : unconfirmed) {
                TaskState state = after.tasks().get(task);
                ROUNDS_END_WITH_NO_FILE_LEFT_OR_FAIL.require(
                        !state.spec().hasRounds()
                                || state.status() == TaskStatus.DROPPED
                                || (state.ending() != null && state.ending().replaced()),
                        () -> task + " was not listed again");
            }
        }
    }

    private void listed(TaskState task, RunEvent.TaskSharded listing, RunState before) {
        List<TaskState> shards = before.tasks().shardsOf(task.id());
        if (task.spec().hasRounds()) {
            unconfirmed.add(task.id());
            ROUNDS_END_WITH_NO_FILE_LEFT_OR_FAIL.require(
                    rounds.merge(task.id(), 1, Integer::sum)
                                    <= task.spec().each().maxRounds()
                            && shards.stream().allMatch(shard -> shard.status().hasEnded()),
                    () -> task.id() + " starts a round too many, or too early");
        }
        for (int shard = 0; shard < listing.shards().size() && !listing.waits().isEmpty(); shard++) {
            Set<String> earlier = new HashSet<>();
            collect(shard, listing, task.id(), shards.size() + 1, earlier);
            earlierShards.put(task.id() + "." + (shards.size() + 1 + shard), earlier);
        }
    }

    private static void collect(int entry, RunEvent.TaskSharded listing, String task, int first, Set<String> found) {
        for (int other : listing.waits().get(entry)) {
            if (other < listing.shards().size()) {
                found.add(task + "." + (first + other));
            }
            collect(other, listing, task, first, found);
        }
    }
}
