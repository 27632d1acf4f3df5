package dev.troupe.agent.tool;

import dev.troupe.agent.model.ToolSpec;
import dev.troupe.state.model.ToolCall;

/** A tool of another program, such as an MCP server. One that is not marked read-only needs approval. */
public final class McpProxyTool extends Tool {
    private final boolean readOnly;

    public McpProxyTool(ToolSpec spec, boolean readOnly) {
        super(spec);
        this.readOnly = readOnly;
    }

    @Override
    public boolean mayChangeFiles() {
        return !readOnly;
    }

    @Override
    public ToolCallDecision admit(ToolCall call, Caller caller) {
        return readOnly
                ? new ToolCallDecision.Run()
                : new ToolCallDecision.Ask(
                        call.name() + " " + call.arguments(),
                        "that tool is not marked read-only",
                        "This run allows only read-only tools of other programs. Do without this one.");
    }

    @Override
    public ToolResult run(Arguments arguments, ToolContext context) throws InterruptedException {
        long timeout = Math.min(context.millisLeft(), 1000L * DEFAULT_TIMEOUT_SECONDS);
        ToolResult result = context.callExternal(spec().name(), arguments.json(), timeout);
        return ToolResult.of(context.clip(result.text(), context.keepBytes() / 3), result.error());
    }
}
