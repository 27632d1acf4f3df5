package dev.troupe.agent.tool;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.files.FileResult;
import java.io.IOException;

/** Creates a file, or replaces all of its content. */
final class WriteTool extends Tool {
    private static final String DEFINITION = """
            {"description": "Create a file, or replace all of it.",
             "parameters": {"type": "object", "properties": {
               "path": {"type": "string"},
               "content": {"type": "string"}},
               "required": ["path", "content"]},
             "example": {"path": "notes.txt", "content": "First line\\n"}}""";

    WriteTool() {
        super("write", DEFINITION, Trait.WRITES_FILE);
    }

    @Override
    public ToolResult run(Arguments arguments, ToolContext context) throws IOException {
        String path = context.localPath(arguments.text("path"));
        String content = arguments.text("content");
        FileResult written = context.files().write(path, content, new WriteChecks(context).forWrite(content));
        return ToolResult.ofFile(written, context.snapshot(requireNonNull(written.path())));
    }
}
