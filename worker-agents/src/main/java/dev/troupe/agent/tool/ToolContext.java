package dev.troupe.agent.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.files.FileTools;
import dev.troupe.config.settings.Secrets;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.shell.ShellResult;
import dev.troupe.workspace.worktree.Scope;
import dev.troupe.workspace.worktree.Snapshot;
import dev.troupe.workspace.worktree.Worktree;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a tool can reach while it carries out one call of one agent. Any method may block. */
public interface ToolContext {
    /** How many bytes of a result the agent's context has room for. */
    int keepBytes();

    /** How much of the agent's time is left. */
    long millisLeft();

    Secrets secrets();

    /** Redacts text and then shortens it. That order matters, since the cut may fall inside a secret. */
    default String clip(String text, int maxCharacters) {
        return Text.clipMiddle(secrets().redact(text), maxCharacters);
    }

    /** Turns a path under the user's checkout into this machine's spelling of it. Other paths stay as they are. */
    String localPath(String path);

    FileTools files() throws IOException;

    /** The agent's own worktree. A change to it counts only once a {@link #snapshot} holds it. */
    Worktree worktree() throws IOException;

    /** The files that the agent may change. */
    Scope scope();

    /** Records what has changed in one file, or in the whole worktree if the path is null. */
    Snapshot snapshot(@Nullable String path) throws IOException;

    /** Whether the agent has read this file, and the file had another hash then. */
    boolean changedSinceRead(String path, String hash);

    /** Whether replacing a file's content could lose lines that the agent has not seen. */
    boolean wouldLoseUnseen(String path, String hash, String content, String replacement);

    /** Whether the agent has been shown the mark that stands for a secret. */
    boolean sawRedaction();

    /** Runs the project's setup command if it is due, and gives its result if it failed. */
    Optional<ShellResult> setUp() throws IOException, InterruptedException;

    ShellResult runCommand(String script, boolean network, long timeoutMillis, int keepBytes)
            throws IOException, InterruptedException;

    /** Replays a command on the examples that the agent learns from, and returns what is wrong with it, if anything. */
    Optional<String> replay(String command) throws IOException, InterruptedException;

    /** The git blob id of each of these paths that is a tracked file of the agent's. */
    Map<String, String> fileIds(Set<String> paths);

    /** Keeps a note for later runs. */
    void remember(String text, Map<String, String> fileIds);

    /** @throws UserError if the query is refused, is invalid or takes too long */
    QueryResult query(String sql);

    /** Calls a tool of another program. */
    ToolResult callExternal(String name, JsonNode arguments, long timeoutMillis) throws InterruptedException;
}
