package dev.troupe.agent.loop;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.ToolSpec;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.state.model.Plan;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the process that drives a run lays down for its agents. It is not journalled, so a resume can change it.
 *
 * @param model the model of an agent whose task names none, or null
 * @param catalogue what is known of each model
 * @param planning for the planner alone
 */
public record AgentRules(
        ApprovalMode approve,
        boolean sandboxed,
        @Nullable String model,
        Function<String, ModelInfo> catalogue,
        long contextTokens,
        @Nullable PlanTool planning,
        List<ExternalTool> externalTools) {
    /** A tool of another program. One that is not read-only needs approval. */
    public record ExternalTool(ToolSpec spec, boolean readOnly) {}

    /** The tool {@code submit_plan}. Its reader throws a {@link UserError} for the planner to mend. */
    public record PlanTool(ToolSpec spec, Function<JsonNode, Plan> reader) {}
}
