package dev.troupe.coordinator.machine;

import static dev.troupe.coordinator.machine.InstantRun.commands;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.coordinator.verify.CommandRun;
import dev.troupe.coordinator.verify.VerdictBuilder;
import dev.troupe.state.event.RunEvent.BranchSet;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskState.Phase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which finished changes are staged, verified and published, and in what order. */
class LandingQueueTest {
    private static InstantRun keepingGreen(int tasks) {
        return new InstantRun(InstantRun.keptGreen(commands(tasks)), tasks);
    }

    /** Carries out jobs until one of this kind is wanted, and returns it undone. */
    private static <T extends Job> T next(InstantRun run, Class<T> kind) {
        while (run.state.ended() == null) {
            RunMachine.Decision decision = run.decide();
            if (!decision.events().isEmpty()) {
                continue;
            }
            if (kind.isInstance(decision.jobs().get(0))) {
                return kind.cast(decision.jobs().get(0));
            }
            run.step();
        }
        throw new AssertionError("The run ended with no " + kind.getSimpleName());
    }

    private static List<String> tasksOf(Job.Stage stage) {
        return stage.candidates().stream().map(Job.Candidate::task).toList();
    }

    @Test
    void allWaitingChangesAreStagedAndPublishedAsOneBatch() {
        InstantRun run = new InstantRun(Plan.of("Goal", commands(3)), 3);

        assertThat(tasksOf(next(run, Job.Stage.class))).containsExactly("t0", "t1", "t2");
        assertThat(next(run, Job.Publish.class).count()).isEqualTo(3);
    }

    @Test
    void aCommitsMessageNamesItsTaskItsCommandAndItsRun() {
        InstantRun run = new InstantRun(Plan.of("Goal", commands(1)), 1);

        assertThat(next(run, Job.Stage.class).candidates().get(0).message())
                .isEqualTo("t0: Goal in t0\n\nCommand: run\n\nTroupe-Run: run\nTroupe-Task: t0\n");
    }

    @Test
    void aStagedBatchIsStagedAgainIfTheUserMovesTheBranch() {
        InstantRun run = new InstantRun(Plan.of("Goal", commands(2)), 2);
        next(run, Job.Stage.class);
        next(run, Job.Publish.class);

        run.record(null, new BranchSet("users"));

        Job.Stage again = next(run, Job.Stage.class);
        assertThat(again.tip()).isEqualTo("users");
        assertThat(tasksOf(again)).containsExactly("t0", "t1");
    }

    @Test
    void mendedWorkGoesAheadOfOthersThatConflictInTheSameFile() {
        InstantRun run = new InstantRun(Plan.of("Goal", commands(4)), 4);
        run.collides = task -> true;
        next(run, Job.Stage.class);
        while (run.state.tasks().get("t1").landing().returns() == 0) {
            run.step();
        }

        assertThat(tasksOf(next(run, Job.Stage.class))).containsExactly("t1");
        assertThat(run.finish().state.tasks().listed())
                .allMatch(task -> task.isDone() && task.landing().returns() <= 1);
    }

    @Test
    void keepGreenRefusesARedBaseBeforeAnyTaskStarts() {
        InstantRun run = keepingGreen(2);
        Job.Verify base = next(run, Job.Verify.class);

        CommandRun red = new CommandRun("verify", 1, false, "", 0, null, false);
        run.record(null, new VerdictBuilder(base).verdict("tree", List.of(red), List.of()));

        assertThat(run.finish().state.status(false)).isEqualTo(RunStatus.FAILED);
        assertThat(run.state.ended().reason()).contains("green base");
        assertThat(run.state.agents().find("t0")).isNull();
    }

    @Test
    void keepGreenVerifiesAGreenBatchOnceBeforeItLands() {
        InstantRun run = keepingGreen(8);
        next(run, Job.Stage.class);

        assertThat(next(run, Job.Verify.class).commit())
                .isEqualTo(run.state.tasks().get("t7").landing().commit());
        assertThat(run.state.integration().tip()).isEqualTo("base");
        assertThat(run.finish().state.status(false)).isEqualTo(RunStatus.SUCCEEDED);
        assertThat(run.builds).as("the base and the batch").isEqualTo(2);
    }

    @Test
    void keepGreenLandsAllUnderTheFirstRedChangeSendsThatBackAndRestacksTheRest() {
        InstantRun run = keepingGreen(5);
        run.breaksVerify = "t2"::equals;

        assertThat(next(run, Job.Bounce.class).task()).isEqualTo("t2");
        assertThat(run.state.tasks().in(Phase.ENDED)).extracting(TaskState::id).containsExactly("t0", "t1");
        assertThat(tasksOf(next(run, Job.Stage.class))).containsExactly("t3", "t4");
        assertThat(run.finish().state.tasks().get("t2").ending().reason()).contains("turns verify red");
    }
}
