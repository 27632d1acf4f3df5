package dev.troupe.agent.tool;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.model.ToolCall;

/** What the state machine is to do with a call. */
public sealed interface ToolCallDecision {
    /** Run it. If a crash cuts it off, it runs again. */
    record Run() implements ToolCallDecision {}

    /** Journal its start, and then run it. If a crash cuts it off, the model is told so and it does not run again. */
    record RunOnce() implements ToolCallDecision {}

    /**
     * Run it once, if the user approves.
     *
     * @param request what the user is asked to approve
     * @param why the reason that it needs approval
     * @param refusal what the model is told in a run that approves nothing
     */
    record Ask(String request, String why, String refusal) implements ToolCallDecision {}

    /** Run nothing, and journal this event. */
    record Answer(AgentEvent event) implements ToolCallDecision {}

    static ToolCallDecision refuse(ToolCall call, String text) {
        return new Answer(ToolFinished.of(call, text, true));
    }
}
