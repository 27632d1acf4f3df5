package dev.troupe.agent.tool;

import dev.troupe.agent.files.FileResult;
import java.io.IOException;

/** Finds files by their names. */
final class GlobTool extends Tool {
    private static final String DEFINITION = """
            {"description": "List the files that match a pattern such as src/**/*.{ts,tsx}.",
             "parameters": {"type": "object", "properties": {
               "pattern": {"type": "string"},
               "path": {"type": "string"}},
               "required": ["pattern"]},
             "example": {"pattern": "**/*.java"}}""";

    GlobTool() {
        super("glob", DEFINITION, Trait.QUICK);
    }

    @Override
    public ToolResult run(Arguments arguments, ToolContext context) throws IOException {
        String path = arguments.optionalPath(context);
        FileResult found = context.files().glob(arguments.text("pattern"), path, context.keepBytes());
        return ToolResult.of(found.text(), false);
    }
}
