package dev.troupe.agent.tool;

import dev.troupe.config.settings.Limits;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.run.AgentIds;
import java.util.ArrayList;
import java.util.List;

/** Asks the coordinator to start read-only agents. Their reports become the results of the calls. */
final class DelegateTool extends Tool {
    private static final int MAX_DEPTH = 2;
    private static final int DEFAULT_STEPS = 20;
    private static final String DEFINITION = """
            {"description": "Have a read-only helper answer a question that takes much reading. It sees your \
            files but not your turns, and spends your budget. Calls in one reply run in parallel.",
             "parameters": {"type": "object", "properties": {
               "prompt": {"type": "string"},
               "steps": {"type": "integer"}},
               "required": ["prompt"]},
             "example": {"prompt": "Which callers of parse() rely on a null result? Give path:line."}}""";

    DelegateTool() {
        super("delegate", DEFINITION);
    }

    /** Neighbouring calls start together. Each child gets an equal share of what is left, and the parent keeps one. */
    @Override
    public ToolCallDecision admit(ToolCall call, Caller caller) {
        if (AgentIds.depth(caller.id()) >= MAX_DEPTH) {
            return ToolCallDecision.refuse(
                    call, "Delegation goes only " + MAX_DEPTH + " levels deep. Do this yourself.");
        }
        List<ToolCall> batch = caller.batch().get();
        Limits budget = caller.budget();
        int shares = batch.size() + 1;
        List<DelegationAsked.Child> children = new ArrayList<>();
        for (ToolCall asked : batch) {
            int wanted = Math.max(1, asked.arguments().path("steps").asInt(DEFAULT_STEPS));
            int steps = Math.min(budget.steps(), wanted);
            children.add(new DelegationAsked.Child(
                    caller.id() + "/" + (caller.children() + children.size() + 1),
                    asked.id(),
                    asked.arguments().path("prompt").asText(),
                    new Limits(steps, budget.millis(), budget.tokens() / shares, budget.dollars() / shares)));
        }
        return new ToolCallDecision.Answer(new DelegationAsked(caller.snapshot(), children));
    }
}
