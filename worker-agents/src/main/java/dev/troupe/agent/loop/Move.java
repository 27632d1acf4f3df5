package dev.troupe.agent.loop;

import dev.troupe.state.AgentEvent;
import dev.troupe.state.AgentEvent.AgentEnded;
import dev.troupe.state.AgentEvent.AgentTold;
import dev.troupe.state.AgentEvent.ToolFinished;
import dev.troupe.state.TaskStatus;
import dev.troupe.state.ToolCall;
import org.jspecify.annotations.Nullable;

/**
 * One move of the machine: record an event, start an effect, both in that order, or rest.
 */
record Move(@Nullable AgentEvent event, @Nullable AgentEffect effect) {
    static final Move REST = new Move(null, null);

    static Move note(AgentEvent event) {
        return new Move(event, null);
    }

    static Move start(AgentEffect effect) {
        return new Move(null, effect);
    }

    static Move tell(AgentTold.Reason reason, String text) {
        return note(new AgentTold(reason, text, 0));
    }

    static Move refuse(ToolCall call, String text) {
        return note(ToolFinished.of(call, text, true));
    }

    /** Ends the agent, once each open call has a result, so that its conversation can be taken up again. */
    static Move end(AgentState state, TaskStatus status, @Nullable String limit, @Nullable String reason) {
        if (!state.calls.isEmpty()) {
            return refuse(state.calls.get(0), "Not run: your work had ended.");
        }
        return note(new AgentEnded(status, limit, reason, state.report));
    }

    static Move fail(AgentState state, String reason) {
        return end(state, TaskStatus.FAILED, null, reason);
    }

    static Move outOf(AgentState state, String limit, String amount) {
        return end(state, TaskStatus.LIMIT, limit, "It reached its limit of " + amount + ".");
    }
}
