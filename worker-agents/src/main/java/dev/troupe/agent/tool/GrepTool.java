package dev.troupe.agent.tool;

import dev.troupe.agent.files.FileResult;
import java.io.IOException;

/** Searches the content of files. */
final class GrepTool extends Tool {
    private static final String DEFINITION = """
            {"description": "Search files for a Java regular expression. Gives path:line:text. Skips ignored \
            files.",
             "parameters": {"type": "object", "properties": {
               "pattern": {"type": "string"},
               "path": {"type": "string", "description": "A file, folder or glob"}},
               "required": ["pattern"]},
             "example": {"pattern": "\\\\bOldLog\\\\b", "path": "src"}}""";

    GrepTool() {
        super("grep", DEFINITION, Trait.QUICK);
    }

    @Override
    public ToolResult run(Arguments arguments, ToolContext context) throws IOException {
        String path = arguments.optionalPath(context);
        FileResult found = context.files().grep(arguments.text("pattern"), path, context.keepBytes());
        return ToolResult.of(found.text(), false);
    }
}
