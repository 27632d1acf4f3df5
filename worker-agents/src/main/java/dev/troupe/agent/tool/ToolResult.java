package dev.troupe.agent.tool;

import dev.troupe.agent.files.FileResult;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.workspace.worktree.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a call came to. The runner redacts the text and journals it.
 *
 * @param snapshot what the call changed in the worktree
 * @param file the one file that it read or changed, or null
 * @param events what is to be journalled with the result, and before it
 */
public record ToolResult(
        String text,
        boolean error,
        Snapshot snapshot,
        @Nullable FileResult file,
        List<AgentEvent> events) {

    public static ToolResult of(String text, boolean error) {
        return new ToolResult(text, error, Snapshot.UNCHANGED, null, List.of());
    }

    static ToolResult ofFile(FileResult file, Snapshot snapshot) {
        String text = snapshot.complaint().isEmpty() ? file.text() : file.text() + "\n" + snapshot.complaint();
        return new ToolResult(text, false, snapshot, file, List.of());
    }
}
