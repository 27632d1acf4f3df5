package dev.troupe.agent.tool;

import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.model.ToolCall;

/** Ends the agent's task as failed. */
final class GiveUpTool extends Tool {
    private static final String DEFINITION = """
            {"description": "End your task as failed, if it cannot be done as asked. Say what it needs.",
             "parameters": {"type": "object", "properties": {
               "reason": {"type": "string"}},
               "required": ["reason"]},
             "example": {"reason": "The fix needs a change in core/, which is outside my scope."}}""";

    GiveUpTool() {
        super("give_up", DEFINITION);
    }

    @Override
    public ToolCallDecision admit(ToolCall call, Caller caller) {
        return new ToolCallDecision.Answer(ToolFinished.of(call, "Your task is marked as failed.", false));
    }

    @Override
    public String reasonToGiveUp(ToolCall call) {
        return call.arguments().path("reason").asText();
    }
}
