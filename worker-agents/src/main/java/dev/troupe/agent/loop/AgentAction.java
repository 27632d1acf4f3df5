package dev.troupe.agent.loop;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.ToolCall;
import org.jspecify.annotations.Nullable;

/**
 * One move of the machine: record an event, start an effect, both in that order, or rest.
 */
record AgentAction(@Nullable AgentEvent event, @Nullable AgentEffect effect) {
    static final AgentAction REST = new AgentAction(null, null);

    static AgentAction note(AgentEvent event) {
        return new AgentAction(event, null);
    }

    static AgentAction start(AgentEffect effect) {
        return new AgentAction(null, effect);
    }

    static AgentAction tell(AgentTold.Reason reason, String text) {
        return note(new AgentTold(reason, text, 0));
    }

    static AgentAction refuse(ToolCall call, String text) {
        return note(ToolFinished.of(call, text, true));
    }

    /** Ends the agent, once each open call has a result, so that its conversation can be taken up again. */
    static AgentAction end(AgentState state, TaskStatus status, @Nullable String limit, @Nullable String reason) {
        if (!state.calls.isEmpty()) {
            return refuse(state.calls.get(0), "Not run: your work had ended.");
        }
        return note(new AgentEnded(status, limit, reason, state.report));
    }

    static AgentAction fail(AgentState state, String reason) {
        return end(state, TaskStatus.FAILED, null, reason);
    }

    static AgentAction outOf(AgentState state, String limit, String amount) {
        return end(state, TaskStatus.LIMIT, limit, "It reached its limit of " + amount + ".");
    }
}
