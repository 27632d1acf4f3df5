package dev.troupe.coordinator.machine;

import static dev.troupe.coordinator.machine.InstantRun.command;
import static dev.troupe.coordinator.machine.InstantRun.commands;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.config.settings.Settings;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.AgentEvent.PlanSubmitted;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.RunResumed;
import dev.troupe.state.event.RunEvent.TaskAdded;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.journal.Inbox;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.FileMoves;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskState.Phase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RunMachineTest {
    private static InstantRun until(InstantRun run, Phase phase) {
        while (run.state.tasks().in(phase).isEmpty()) {
            run.step();
        }
        return run;
    }

    private static Plan sharded(String glob) {
        return Plan.of("Goal", List.of(command("all", Plan.Each.of(List.of(glob), 1))));
    }

    @Test
    void aTaskThatIsApprovedWaitsForTheSlotThatItGaveUp() {
        InstantRun run = until(new InstantRun(Plan.of("Goal", commands(2)), 1), Phase.WORKING);
        run.record("t0", new ApprovalRequested("id", "ls", "why"));
        run.decide();
        run.decide(new RunInput.Answer("id", true));
        assertThat(run.decide().jobs()).extracting(Job::key).containsExactly("agent t1");
    }

    @Test
    void theRunDoesNotEndOnACancellationThatMayHaveComeTooLate() {
        InstantRun run = until(new InstantRun(Plan.of("Goal", commands(1)), 1), Phase.WORKING);
        run.decide(new RunInput.Steer(new Inbox.Message("id", Inbox.Action.CANCEL, "t0", "")));
        assertThat(run.state.ended()).isNull();
    }

    @Test
    void aNewPlanDoesNotDealOutTheFilesOfAShardThatIsAboutToLand() {
        InstantRun run = new InstantRun(sharded("a/**"), 2);
        run.shards = 2;
        until(run, Phase.QUEUED).record(null, new RunResumed("run", Map.of(), false, sharded("**")));
        assertThat(run.finish().state.tasks().listed())
                .filteredOn(TaskState::isDone)
                .flatExtracting(task -> task.shard().files())
                .containsExactly("all.1", "all.2");
    }

    @Test
    void aForkInsideAGreenBatchLandsTheRestOfItFirst() {
        InstantRun run = new InstantRun(InstantRun.keptGreen(commands(2)), 2);
        until(run, Phase.STAGED).step();
        TaskState.Landing first = run.state.tasks().get("t0").landing();
        run.record("t0", new TaskLanded(first.commit(), first.changes()));
        run.record(null, new RunResumed("fork", Map.of(), false, null));
        assertThat(run.decide().jobs())
                .singleElement()
                .isInstanceOfSatisfying(
                        Job.Publish.class,
                        publish -> assertThat(publish.count()).isOne());
    }

    @Test
    void changesThatWaitForAConflictToBeMendedTakeUpSlotsPastTheirLimit() {
        InstantRun run = new InstantRun(Plan.of("Goal", commands(100)), 8);
        run.collides = task -> true;
        int max = 0;
        while (run.state.ended() == null) {
            run.step();
            max = Math.max(max, run.state.tasks().in(Phase.QUEUED).size());
        }
        assertThat(max).isBetween(Scheduler.MAX_DEFERRED, Scheduler.MAX_DEFERRED + 8);
    }

    @Test
    void aFailedTaskThatThePlannerSplitsIntoShardsFailsIfNoneOfThemLands() {
        InstantRun run = until(new InstantRun(Plan.of("Goal", List.of(command("all", null))), 2), Phase.WORKING);
        Assignment planning = new Assignment(
                Assignment.Duty.PLAN,
                "base",
                "",
                "Plan.",
                "",
                Assignment.Bounds.NOTHING,
                Assignment.Commands.NONE,
                Settings.defaults().agentLimits(),
                null,
                null);
        run.record("planner", new AgentAssigned(planning));
        run.record("all", new AgentEnded(TaskStatus.FAILED, null, "No.", ""));
        run.record("planner", new PlanSubmitted(sharded("**")));
        run.record("planner", new AgentEnded(TaskStatus.DONE, null, null, ""));
        run.record(null, new RunEvent.PlanAccepted(1, RunEvent.Author.PLANNER));
        run.shards = 2;
        run.agent = shard -> List.of(new AgentEnded(TaskStatus.DONE, null, null, ""));

        assertThat(run.finish().state.ended().status()).isEqualTo(RunStatus.FAILED);
        assertThat(run.state.tasks().get("all").ending().reason()).contains("nothing landed in its place");
    }

    @Test
    void aRetryStopsAnAnswerThatIsUnderWay() {
        InstantRun run = new InstantRun(Plan.of("Goal", commands(1)), 1);
        run.decide();
        run.record("t0", new TaskClosed(TaskStatus.FAILED, "No."));
        run.record("answer", new TaskAdded(Plan.Task.prompted("answer", true, "Goal")));
        until(run, Phase.WORKING).record(null, new RunResumed("run", Map.of(), true, null));
        assertThat(run.state.agents().moving()).isEmpty();
    }

    @Test
    void aShardsFilesFollowOnlyTheMovesSinceItWasListed() {
        InstantRun run = new InstantRun(Plan.of("Goal", commands(1)), 1);
        run.record(
                "t0",
                new TaskLanded(
                        "commit",
                        List.of(
                                new FileChange(FileChange.Type.RENAMED, "b", "a"),
                                new FileChange(FileChange.Type.MODIFIED, "kept", null),
                                new FileChange(FileChange.Type.DELETED, "gone", null),
                                new FileChange(FileChange.Type.RENAMED, "c", "b"),
                                new FileChange(FileChange.Type.RENAMED, "a", "d"))));
        FileMoves moves = run.state.integration().moves();
        assertThat(moves.follow(List.of("a", "kept", "gone", "d"), 0)).containsExactly("c", "kept", "a");
        assertThat(moves.follow(List.of("a", "b", "gone"), 2)).containsExactly("a", "c", "gone");
    }
}
