package dev.troupe.coordinator.machine;

import static dev.troupe.coordinator.machine.InstantRun.command;
import static dev.troupe.coordinator.machine.InstantRun.commands;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Records;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Work is counted in bytes allocated: every walk over the run's collections allocates, and load does not move it. */
class ScaleTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Plan.Each EACH = Plan.Each.of(List.of("**"), 1);

    /** At twenty times the size, quadratic work costs twenty times as much for each task, and N log N under two. */
    private static void assertNotQuadratic(int size, RunStatus end, IntFunction<InstantRun> run) {
        run.apply(5).finish();
        long small = bytesForEach(size / 20, end, run);
        assertThat(bytesForEach(size, end, run)).isLessThan(2 * small);
    }

    private static long bytesForEach(int size, RunStatus end, IntFunction<InstantRun> run) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        assertThat(run.apply(size).finish().state.status(false)).isEqualTo(end);
        return (THREADS.getCurrentThreadAllocatedBytes() - before) / size;
    }

    /** Each task needs the one after it. */
    private static InstantRun chain(int size) {
        List<Plan.Task> tasks = IntStream.range(0, size)
                .mapToObj(i -> i == size - 1 ? command("t" + i, null) : command("t" + i, null, "t" + (i + 1)))
                .toList();
        return new InstantRun(Plan.of("Goal", tasks), 4);
    }

    @Test
    void aChainOfTenThousandTasks() {
        assertNotQuadratic(10_000, RunStatus.SUCCEEDED, ScaleTest::chain);
    }

    @Test
    void aFailureThatSkipsAChainOfTasks() {
        assertNotQuadratic(4000, RunStatus.FAILED, size -> {
            InstantRun run = chain(size);
            run.agent = task -> List.of(new AgentEnded(TaskStatus.FAILED, null, "No.", ""));
            return run;
        });
    }

    @Test
    void tasksThatAllWaitForAModel() {
        assertNotQuadratic(4000, RunStatus.PAUSED, size -> {
            InstantRun run = new InstantRun(Plan.of("Goal", commands(size)), 4);
            run.agent = task -> List.of(new AgentBlocked("No model.", false));
            return run;
        });
    }

    @Test
    void twentyThousandShardsThatRenameTheirFilesAndNeedEachOthersReports() {
        Plan.Task second = Records.with(command("second", EACH, "first"), "prompt", "Mend.");
        assertNotQuadratic(20_000, RunStatus.SUCCEEDED, size -> {
            InstantRun run = new InstantRun(Plan.of("Goal", List.of(command("first", EACH), second)), 4);
            run.shards = (size + 1) / 2;
            return run;
        });
    }

    @Test
    void tasksThatAllConflictInOneFileAreEachMergedAFewTimes() {
        InstantRun run = new InstantRun(Plan.of("Goal", commands(300)), 8);
        run.collides = task -> true;
        assertThat(run.finish().state.status(false)).isEqualTo(RunStatus.SUCCEEDED);
        assertThat(run.merges).isLessThan(10 * 300);
    }

    @Test
    void theMergeQueueNeedsLogNBuildsForEachBadChange() {
        for (int bad : List.of(0, 6)) {
            InstantRun run = new InstantRun(InstantRun.keptGreen(commands(1024)), 4);
            List<String> culprits =
                    IntStream.range(0, bad).mapToObj(i -> "t" + (7 + i * 167)).toList();
            run.breaksVerify = culprits::contains;

            assertThat(run.finish().state.tasks().listed())
                    .filteredOn(task -> !task.isDone())
                    .extracting(TaskState::id)
                    .isEqualTo(culprits);
            // The base, one for each batch of 512, and for each culprit a red batch and nine halvings.
            assertThat(run.builds).isLessThanOrEqualTo(1 + 2 + bad * 10);
        }
    }
}
