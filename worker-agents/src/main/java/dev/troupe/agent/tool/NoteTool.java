package dev.troupe.agent.tool;

import dev.troupe.agent.files.ToolError;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.worktree.Snapshot;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Shares a fact with the other agents of the run, and with later runs if asked to. */
final class NoteTool extends Tool {
    private static final int MAX_CHARACTERS = 4000;
    private static final String DEFINITION = """
            {"description": "Tell the other agents a short fact that will save them work. Not for progress.",
             "parameters": {"type": "object", "properties": {
               "text": {"type": "string"},
               "files": {"type": "array", "items": {"type": "string"}, "description": "The files it is about"},
               "remember": {"type": "boolean", "description": "Keep it for later runs too"}},
               "required": ["text"]},
             "example": {"text": "Tests need TZ=UTC.", "files": ["test/clock_test.py"]}}""";

    NoteTool() {
        super("note", DEFINITION);
    }

    @Override
    public ToolResult run(Arguments arguments, ToolContext context) throws IOException {
        String text = context.secrets().redact(arguments.text("text").strip());
        if (text.isEmpty() || text.length() > MAX_CHARACTERS) {
            throw new ToolError("A note has 1 to " + MAX_CHARACTERS
                    + " characters. Keep it to one fact; the rest belongs in your report.");
        }
        Set<String> paths = new TreeSet<>();
        for (String path : arguments.texts("files")) {
            paths.add(context.files().relative(context.localPath(path)));
        }
        paths.remove("");
        Map<String, String> ids = context.fileIds(paths);
        paths.removeAll(ids.keySet());
        boolean remember = arguments.flag("remember");
        if (remember) {
            context.remember(text, ids);
        }
        String unknown = paths.isEmpty() ? "" : " It is not tied to " + Text.some(paths, 5) + ": no such tracked file.";
        String answer = (remember ? "Noted, and kept for later runs." : "Noted.") + unknown;
        return new ToolResult(answer, false, Snapshot.UNCHANGED, null, List.of(new NoteAdded(text, ids, remember)));
    }
}
