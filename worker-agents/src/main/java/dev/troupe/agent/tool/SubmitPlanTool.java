package dev.troupe.agent.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.ToolSpec;
import dev.troupe.state.event.AgentEvent.PlanSubmitted;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.text.UserError;
import java.util.function.BiFunction;

/** Takes the planner's plan. The coordinator, which knows what a plan is, gives it the schema and the reader. */
public final class SubmitPlanTool extends Tool {
    public static final String NAME = "submit_plan";
    private static final String DESCRIPTION = "Submit the plan. A valid one ends your work.";
    private static final String SMALLEST_PLAN =
            " The smallest plan: {\"tasks\": [{\"id\": \"main\", \"prompt\": \"What to do, in full\"}]}";

    private final BiFunction<JsonNode, Caller, Plan> reader;

    /** @param reader throws a {@link UserError} that tells the planner what to mend */
    public SubmitPlanTool(JsonNode schema, BiFunction<JsonNode, Caller, Plan> reader) {
        super(new ToolSpec(NAME, DESCRIPTION, schema));
        this.reader = reader;
    }

    @Override
    public ToolCallDecision admit(ToolCall call, Caller caller) {
        if (caller.changesFollow()) {
            return ToolCallDecision.refuse(
                    call,
                    "The plan was not accepted, because calls that may change files follow it in your reply. Read"
                            + " their results, then submit the whole plan again as the last call of a reply.");
        }
        try {
            boolean discards = call.arguments().path("keep_changes").asText().equals("false");
            return new ToolCallDecision.Answer(new PlanSubmitted(reader.apply(call.arguments(), caller), discards));
        } catch (UserError e) {
            return ToolCallDecision.refuse(
                    call,
                    "The plan was not accepted. " + e.getMessage() + "\nMend that, and submit the whole plan again."
                            + (call.arguments().path("tasks").path(0).has("id") ? "" : SMALLEST_PLAN));
        }
    }
}
