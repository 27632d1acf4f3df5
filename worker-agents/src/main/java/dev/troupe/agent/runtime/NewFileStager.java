package dev.troupe.agent.runtime;

import dev.troupe.agent.loop.AgentState;
import dev.troupe.state.model.FileChange;
import dev.troupe.workspace.worktree.Worktree;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Stages an agent's new files in the git that its commands see, so that {@code git diff HEAD} and {@code git grep} show
 * them. They are staged whole, because {@code git stash} refuses an index that holds an intent to add.
 */
final class NewFileStager {
    private static final Pattern USES_GIT = Pattern.compile("\\bgit\\b");
    private static final int FILES_AT_ONCE = 1000;
    private static final long TIMEOUT_MILLIS = 60_000;
    private static final int OUTPUT_BYTES = 4000;

    private NewFileStager() {}

    /** Costs nothing unless the script names git and the agent has changed a file. */
    static void before(String script, RunResources resources, AgentState state, Worktree worktree)
            throws InterruptedException {
        if (state.snapshot().equals(state.base()) || !USES_GIT.matcher(script).find()) {
            return;
        }
        List<String> added = resources.repository().commits().changes(state.base(), state.snapshot()).stream()
                .filter(change -> change.type() == FileChange.Type.ADDED || change.type() == FileChange.Type.RENAMED)
                .map(FileChange::path)
                .toList();
        for (int from = 0; from < added.size(); from += FILES_AT_ONCE) {
            // A model can write that git's settings, so this runs as a command, in the sandbox. If it fails, the
            // agent's own use of git fails too and says why.
            resources
                    .commands()
                    .run(
                            worktree,
                            new CommandRunner.Request(
                                    state.id(),
                                    "git update-index --add --replace -- \"$@\"",
                                    added.subList(from, Math.min(added.size(), from + FILES_AT_ONCE)),
                                    Map.of(),
                                    false,
                                    TIMEOUT_MILLIS,
                                    OUTPUT_BYTES));
        }
    }
}
