package dev.troupe.workspace.shell;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How to start one command.
 *
 * @param wrapper programs and arguments that go before its bash
 * @param request a file with its script and arguments, each ended by NUL, at the path where its bash finds it
 * @param directory the worktree, at the path where its bash finds it
 */
record ProcessSpec(List<String> wrapper, Path bash, Path request, Path directory, Map<String, String> environment) {
    /**
     * A file has no limit on its length, which a program's arguments have. This is one line, so that bash's messages
     * number the script's lines from 1, and it keeps to bash 3.2, which macOS has.
     */
    private static final String LOADER = "troupe_arguments=(); "
            + "{ IFS= read -rd '' troupe_script; "
            + "while IFS= read -rd '' troupe_word; do troupe_arguments+=(\"$troupe_word\"); done; } <\"$1\" || exit 126; "
            + "cd -- \"$2\" || exit 126; unset OLDPWD; "
            + "set -- \"${troupe_arguments[@]}\"; unset troupe_arguments troupe_word; eval -- \"$troupe_script\"";

    List<String> commandLine() {
        List<String> line = new ArrayList<>(wrapper);
        line.addAll(List.of(bash.toString(), "--norc", "-c", LOADER, "bash", request.toString(), directory.toString()));
        return line;
    }
}
