package dev.troupe.app.web;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;

/** Decides which events record that something failed, whether or not the run recovered from it. */
final class FailedEvents {
    private FailedEvents() {}

    static boolean includes(Event event) {
        return event instanceof AgentEvent.ModelFailed
                || event instanceof AgentEvent.AgentBlocked
                || event instanceof RunEvent.TaskAbandoned
                || event instanceof RunEvent.LandingReturned
                || (event instanceof AgentEvent.ToolFinished tool && tool.error())
                || (event instanceof AgentEvent.DelegationAnswered answer && answer.error())
                || (event instanceof AgentEvent.CommandFinished command && !command.passed())
                || (event instanceof AgentEvent.AgentEnded agent && isFailure(agent.status()))
                || (event instanceof RunEvent.TaskClosed task && isFailure(task.status()))
                || (event instanceof RunEvent.PlanTried plan && !plan.problems().isEmpty())
                || (event instanceof RunEvent.SetupFinished setup && (setup.exit() != 0 || setup.timedOut()))
                || (event instanceof RunEvent.VerifyFinished verify && !verify.green())
                || (event instanceof RunEvent.PieceVerified piece && includes(piece.verdict()))
                || (event instanceof RunEvent.RunEnded run && (run.status() == RunStatus.FAILED || run.refused()));
    }

    private static boolean isFailure(TaskStatus status) {
        return status == TaskStatus.FAILED || status == TaskStatus.LIMIT;
    }
}
