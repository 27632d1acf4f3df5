package dev.troupe.workspace.shell;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A bash script to run at the root of a worktree.
 *
 * @param arguments its {@code "$@"}
 * @param variables added to the environment
 * @param network whether it may use the network in a sandbox
 * @param spill where the whole output goes if it has to be clipped
 * @param spillName what the clipped output calls that file
 * @param keepBytes the most output to return, as UTF-8, the notice of the cut included
 */
public record ShellCommand(
        String script,
        List<String> arguments,
        Map<String, String> variables,
        CommandFolders folders,
        long timeoutMillis,
        boolean network,
        Path spill,
        String spillName,
        int keepBytes) {}
