package dev.troupe.agent.tool;

import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.model.ToolCall;

/**
 * Tells the planner how to write tasks. The text is a tool's result and not part of the prompt, so that a planner which
 * does a small goal itself does not pay for it.
 */
public final class PlanHelpTool extends Tool {
    private static final String DEFINITION = """
            {"description": "How to split work into tasks, and what each key of a plan means.",
             "parameters": {"type": "object", "properties": {}}}""";

    private final String help;

    public PlanHelpTool(String help) {
        super("plan_help", DEFINITION);
        this.help = help;
    }

    @Override
    public ToolCallDecision admit(ToolCall call, Caller caller) {
        return new ToolCallDecision.Answer(ToolFinished.of(call, help, false));
    }
}
