package dev.troupe.state.run;

import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.LandingDeferred;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.event.RunEvent.LandingStaged;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.TaskState.Ending;
import dev.troupe.state.run.TaskState.Landing;
import dev.troupe.state.run.TaskState.Phase;
import java.util.List;
import java.util.Optional;

/** What an event does to the one task that it is about. {@link TaskState} lists the phases. */
final class TaskTransition {
    private TaskTransition() {}

    /** Returns nothing if the event leaves the task as it is. */
    static Optional<TaskState> after(TaskState task, Event event, AgentTable agents) {
        Landing landing = task.landing();
        if (event instanceof AgentAssigned || event instanceof AgentReopened) {
            return Optional.of(task.in(Phase.WORKING));
        } else if (event instanceof AgentEnded end && task.phase() == Phase.WORKING) {
            boolean lands =
                    end.status() == TaskStatus.DONE && agents.get(task.id()).hasWork();
            return Optional.of(
                    lands
                            ? task.in(Phase.QUEUED)
                            : task.ended(new Ending(end.status(), end.limit(), end.reason(), false)));
        } else if (event instanceof RunEvent.TaskRequeued) {
            return Optional.of(task.in(Phase.QUEUED));
        } else if (event instanceof TaskClosed closed) {
            return Optional.of(task.ended(new Ending(closed.status(), null, closed.reason(), false)));
        } else if (event instanceof RunEvent.TaskAbandoned abandoned) {
            return Optional.of(task.ended(new Ending(TaskStatus.FAILED, null, abandoned.reason(), false)));
        } else if (event instanceof LandingStaged staged) {
            return Optional.of(task.in(
                    Phase.STAGED, new Landing(landing.returns(), null, List.of(), staged.commit(), staged.changes())));
        } else if (event instanceof LandingDeferred deferred) {
            return Optional.of(
                    task.in(Phase.QUEUED, new Landing(landing.returns(), null, deferred.paths(), null, List.of())));
        } else if (event instanceof LandingReturned returned) {
            return Optional.of(
                    task.in(Phase.RETURNED, new Landing(landing.returns() + 1, returned, List.of(), null, List.of())));
        } else if (event instanceof TaskLanded landed) {
            // A dropped task that the user has put back on the branch lands without having been staged.
            Landing onBranch = task.landing().commit() == null
                    ? new Landing(0, null, List.of(), landed.commit(), landed.changes())
                    : task.landing();
            return Optional.of(task.in(Phase.STAGED, onBranch).ended(new Ending(TaskStatus.DONE, null, null, false)));
        }
        return Optional.empty();
    }
}
