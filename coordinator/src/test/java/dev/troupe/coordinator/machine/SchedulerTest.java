package dev.troupe.coordinator.machine;

import static dev.troupe.coordinator.machine.InstantRun.command;
import static dev.troupe.coordinator.machine.InstantRun.commands;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.RunEvent.BranchSet;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskState.Phase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which tasks start, and when. Each test ends its agents by hand. */
class SchedulerTest {
    private InstantRun run;

    private void start(int parallel, List<Plan.Task> tasks) {
        run = new InstantRun(Plan.of("Goal", tasks), parallel);
        run.decide();
        run.record(null, new BranchSet("base"));
    }

    private List<String> working() {
        run.decide();
        return run.state.tasks().in(Phase.WORKING).stream().map(TaskState::id).toList();
    }

    private void end(String task, TaskStatus status) {
        run.record(task, new AgentEnded(status, null, null, ""));
    }

    private void endWithAChange(String task) {
        run.agent.apply(task).forEach(event -> run.record(task, event));
    }

    private void land(String task) {
        while (!run.state.tasks().get(task).isDone()) {
            run.step();
        }
    }

    @Test
    void tasksStartInThePlansOrderAsSlotsComeFree() {
        start(2, commands(4));
        assertThat(working()).containsExactly("t0", "t1");

        end("t1", TaskStatus.DONE);
        assertThat(working()).containsExactly("t0", "t2");
    }

    @Test
    void aTaskWaitsForAllItsNeedsAndDoesNotHoldUpThoseAfterIt() {
        start(4, List.of(command("a", null), command("last", null, "a", "b"), command("b", null)));
        assertThat(working()).containsExactly("a", "b");

        end("a", TaskStatus.DONE);
        assertThat(working()).containsExactly("b");
        end("b", TaskStatus.DONE);
        assertThat(working()).containsExactly("last");
    }

    @Test
    void aChangeKeepsItsSlotUntilItLandsSoThatTheNextTaskStartsFromIt() {
        start(1, commands(2));
        working();

        endWithAChange("t0");
        assertThat(working()).isEmpty();
        land("t0");
        assertThat(working()).containsExactly("t1");
        assertThat(run.state.agents().get("t1").base())
                .isEqualTo(run.state.tasks().get("t0").landing().commit());
    }

    @Test
    void aFailureSkipsAllThatDependOnItAndNothingElse() {
        start(1, List.of(command("a", null), command("b", null, "a"), command("c", null, "b"), command("d", null)));
        working();

        end("a", TaskStatus.FAILED);

        assertThat(run.finish().state.tasks().listed())
                .extracting(TaskState::status)
                .containsExactly(TaskStatus.FAILED, TaskStatus.SKIPPED, TaskStatus.SKIPPED, TaskStatus.DONE);
        assertThat(run.state.tasks().get("c").ending().reason()).contains("It needs b");
    }

    @Test
    void aTaskThatNeedsAShardedTaskWaitsForEveryShard() {
        Plan.Each each = Plan.Each.of(List.of("**"), 1);
        start(4, List.of(command("all", each), command("after", null, "all")));
        run.shards = 2;
        run.step();
        assertThat(working()).containsExactly("all.1", "all.2");

        end("all.1", TaskStatus.DONE);
        assertThat(working()).containsExactly("all.2");
        end("all.2", TaskStatus.DONE);
        assertThat(working()).containsExactly("after");
    }

    @Test
    void aCommandThatConflictsRunsAgainBeforeNewTasksAndFailsTheThirdTime() {
        start(1, commands(2));
        for (int conflicts = 0; conflicts < 3; conflicts++) {
            assertThat(working()).containsExactly("t0");
            endWithAChange("t0");
            run.decide();
            run.record("t0", new LandingReturned("base", "merged", List.of("a.txt"), List.of(), ""));
        }

        assertThat(working()).containsExactly("t1");
        assertThat(run.state.tasks().get("t0").ending().reason()).contains("conflicted 3 times", "a.txt");
    }
}
