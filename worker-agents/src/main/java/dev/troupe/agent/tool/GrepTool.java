package dev.troupe.agent.tool;

import dev.troupe.agent.files.FileResult;
import dev.troupe.agent.files.GrepOptions;
import java.io.IOException;

/** Searches the content of files. */
final class GrepTool extends Tool {
    private static final String DEFINITION = """
            {"description": "Search files for a Java regular expression. Gives path:line:text. Skips ignored \
            files.",
             "parameters": {"type": "object", "properties": {
               "pattern": {"type": "string"},
               "path": {"type": "string", "description": "A file, folder or glob"},
               "context": {"type": "integer", "description": "Lines around each match"},
               "ignore_case": {"type": "boolean"},
               "files_only": {"type": "boolean"}},
               "required": ["pattern"]},
             "example": {"pattern": "\\\\bOldLog\\\\b", "path": "src"}}""";

    GrepTool() {
        super("grep", DEFINITION, Trait.QUICK);
    }

    @Override
    public ToolResult run(Arguments arguments, ToolContext context) throws IOException {
        String path = arguments.optionalPath(context);
        GrepOptions options = new GrepOptions(
                arguments.number("context"), arguments.flag("ignore_case"), arguments.flag("files_only"));
        FileResult found = context.files().grep(arguments.text("pattern"), path, options, context.keepBytes());
        return ToolResult.of(found.text(), false);
    }
}
