package dev.troupe.agent.loop;

import dev.troupe.agent.model.ToolSpec;
import dev.troupe.agent.tool.McpProxyTool;
import dev.troupe.agent.tool.Tool;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.ApprovalMode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the process that drives a run lays down for its agents. It is not journalled, so a resume can change it.
 *
 * @param model the model of an agent whose task names none, or null
 * @param catalogue what is known of each model
 * @param planning the planner's own tools; empty for any other agent
 */
public record AgentRules(
        ApprovalMode approve,
        boolean sandboxed,
        @Nullable String model,
        Function<String, ModelInfo> catalogue,
        long contextTokens,
        List<Tool> planning,
        List<ExternalTool> externalTools) {
    /** A tool of another program. One that is not read-only needs approval. */
    public record ExternalTool(ToolSpec spec, boolean readOnly) {}

    /** The tools that an agent has besides the built-in ones. */
    Toolbox extraTools() {
        Stream<Tool> foreign = externalTools.stream().map(tool -> new McpProxyTool(tool.spec(), tool.readOnly()));
        return Toolbox.of(Stream.<Tool>concat(planning.stream(), foreign).toList());
    }
}
