package dev.troupe.coordinator.simulation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.support.text.Text;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** {@code -Dseeds=N} runs the seeds 1 to N, and {@code -Dseed=N} that one. */
class SimulationTest {
    private static final int DEFAULT_SEEDS = 800;
    private static final int EVENTS_SHOWN = 40;

    @Test
    void everyInvariantHoldsUnderFaults() {
        Long only = Long.getLong("seed");
        long last = only == null ? Long.getLong("seeds", DEFAULT_SEEDS) : only;
        Map<String, Integer> counts = new TreeMap<>();
        for (long seed = only == null ? 1 : only; seed <= last; seed++) {
            simulate(seed, counts, only == null ? EVENTS_SHOWN : Integer.MAX_VALUE);
        }
        if (only == null && last >= DEFAULT_SEEDS) {
            assertThat(counts)
                    .as("what the seeds must reach")
                    .containsKeys("process crash", "agent crash", "fork", "user commit", "dropped outcome")
                    .containsKeys("failed job", "cancelled job", "timer")
                    .containsKeys("succeeded", "failed", "paused", "interrupted", "cancelled")
                    .containsKeys("task.landed", "task.sharded", "task.added", "landing.returned")
                    .containsKeys("plan.submitted", "delegation.answered", "approval.answered", "agent.blocked")
                    .containsKeys("command.learnt", "shards.picked", "sample.ended", "learnt shard", "stronger model")
                    .containsKeys("Onto", "Redo", "Drop", "refused rework", "task.requeued")
                    .containsKeys("plan.tried", "task.abandoned", "run.warned")
                    .containsKeys("context.masked", "context.summarised", "user.told", "user.cancelled");
        }
        if (last != DEFAULT_SEEDS) {
            System.out.println(counts);
        }
    }

    @Test
    void aSeedGivesTheSameJournalEveryTime() {
        for (long seed = 1; seed <= 30; seed++) {
            assertThat(simulate(seed, new TreeMap<>(), EVENTS_SHOWN).journal)
                    .isEqualTo(simulate(seed, new TreeMap<>(), EVENTS_SHOWN).journal);
        }
    }

    private static World simulate(long seed, Map<String, Integer> counts, int eventsShown) {
        World world = new World(seed, counts);
        try {
            world.simulate();
            return world;
        } catch (RuntimeException | AssertionError | StackOverflowError failure) {
            String events = world.journal.stream()
                    .skip(Math.max(0, world.journal.size() - eventsShown))
                    .map(entry -> entry.seq() + " " + entry.agent() + " "
                            + Text.line(entry.event().toString(), 200))
                    .collect(joining("\n"));
            throw new AssertionError(
                    "Seed " + seed + ": " + failure.getMessage()
                            + "\nTo reproduce it: mvn -q test -Dquick -pl coordinator -am -Dtest=SimulationTest"
                            + " -Dsurefire.failIfNoSpecifiedTests=false -Dseed=" + seed
                            + "\nThe journal ends:\n" + events,
                    failure);
        }
    }
}
