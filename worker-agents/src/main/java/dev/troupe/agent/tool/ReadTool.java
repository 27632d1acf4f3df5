package dev.troupe.agent.tool;

import dev.troupe.agent.files.FileResult;
import dev.troupe.workspace.worktree.Snapshot;
import java.io.IOException;

/** Shows a page of a file, or the entries of a folder. */
final class ReadTool extends Tool {
    private static final String DEFINITION = """
            {"description": "Read a file, with numbered lines, or list a folder.",
             "parameters": {"type": "object", "properties": {
               "path": {"type": "string"},
               "offset": {"type": "integer", "description": "First line, from 1"},
               "limit": {"type": "integer", "description": "Lines"}},
               "required": ["path"]},
             "example": {"path": "src/app.py"}}""";

    ReadTool() {
        super("read", DEFINITION, Trait.READS_FILE, Trait.QUICK);
    }

    @Override
    public ToolResult run(Arguments arguments, ToolContext context) throws IOException {
        String path = context.localPath(arguments.text("path"));
        int offset = Math.max(1, arguments.number("offset"));
        FileResult page = context.files().read(path, offset, arguments.number("limit"), context.keepBytes());
        return ToolResult.ofFile(page, Snapshot.UNCHANGED);
    }
}
