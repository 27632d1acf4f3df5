package dev.troupe.agent.tool;

import dev.troupe.agent.files.ToolError;
import dev.troupe.state.event.AgentEvent.FindingAdded;
import dev.troupe.workspace.worktree.Snapshot;
import java.io.IOException;
import java.util.List;

/** Records one finding of the reviewer. */
final class FindingTool extends Tool {
    private static final int MAX_CHARACTERS = 2000;

    private static final String DEFINITION = """
            {"description": "Report one way in which the change departs from the goal.",
             "parameters": {"type": "object", "properties": {
               "path": {"type": "string"},
               "line": {"type": "integer"},
               "text": {"type": "string"}},
               "required": ["path", "text"]},
             "example": {"path": "src/app.py", "line": 12, "text": "This call still uses OldLog."}}""";

    FindingTool() {
        super("finding", DEFINITION, Trait.QUICK);
    }

    @Override
    public ToolResult run(Arguments arguments, ToolContext context) throws IOException {
        String text = context.clip(arguments.text("text").strip(), MAX_CHARACTERS);
        if (text.isEmpty()) {
            throw new ToolError("The text is empty. Say in a sentence or two what is wrong.");
        }
        // The file need not exist, since a finding may be that it is missing.
        String path = context.files().relative(context.localPath(arguments.text("path")));
        int line = arguments.number("line");
        FindingAdded finding =
                new FindingAdded(path.isEmpty() ? "." : context.secrets().redact(path), line > 0 ? line : null, text);
        return new ToolResult("Recorded.", false, Snapshot.UNCHANGED, null, List.of(finding));
    }
}
