package dev.troupe.agent.tool;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.files.FileResult;
import dev.troupe.agent.files.FileTools;
import dev.troupe.agent.files.WriteGuard;
import java.io.IOException;

/** Replaces exact text in one file. */
final class EditTool extends Tool {
    private static final String DEFINITION = """
            {"description": "Replace exact text in a file. `old` must match once, whitespace included, unless \
            `all` is true. Line ends and encoding are kept.",
             "parameters": {"type": "object", "properties": {
               "path": {"type": "string"},
               "old": {"type": "string"},
               "new": {"type": "string"},
               "all": {"type": "boolean"}},
               "required": ["path", "old", "new"]},
             "example": {"path": "src/app.py", "old": "retries = 2", "new": "retries = 3"}}""";

    EditTool() {
        super("edit", DEFINITION, Trait.WRITES_FILE, Trait.EDITS_FILE);
    }

    @Override
    public ToolResult run(Arguments arguments, ToolContext context) throws IOException {
        String path = context.localPath(arguments.text("path"));
        String old = arguments.text("old");
        String replacement = arguments.text("new");
        FileTools files = context.files();
        WriteGuard guard = new WriteChecks(context).forEdit(old, replacement);
        FileResult edited = files.edit(path, old, replacement, arguments.flag("all"), guard);
        return ToolResult.ofFile(edited, context.snapshot(requireNonNull(edited.path())));
    }
}
