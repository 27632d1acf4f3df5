package dev.troupe.workspace.shell;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The variables that every command starts with, in a sandbox or not. */
final class CommandEnvironment {
    /** These tie git to the caller's repository, as when Troupe runs from a hook. */
    private static final List<String> CALLERS_GIT = List.of(
            "GIT_DIR",
            "GIT_WORK_TREE",
            "GIT_COMMON_DIR",
            "GIT_INDEX_FILE",
            "GIT_OBJECT_DIRECTORY",
            "GIT_ALTERNATE_OBJECT_DIRECTORIES",
            "GIT_QUARANTINE_PATH",
            "GIT_IMPLICIT_WORK_TREE",
            "GIT_GRAFT_FILE",
            "GIT_SHALLOW_FILE",
            "GIT_NAMESPACE",
            "GIT_PREFIX",
            "GIT_INTERNAL_SUPER_PREFIX",
            "GIT_NO_REPLACE_OBJECTS",
            "GIT_REPLACE_REF_BASE",
            "GIT_CEILING_DIRECTORIES",
            "GIT_CONFIG",
            "GIT_CONFIG_PARAMETERS");

    private static final List<String> CALLERS_SHELL =
            List.of("PWD", "OLDPWD", "CDPATH", "SHELLOPTS", "BASHOPTS", "GPG_TTY", "SSH_ASKPASS", "SUDO_ASKPASS");

    private CommandEnvironment() {}

    static Map<String, String> from(Map<String, String> scrubbed) {
        Map<String, String> environment = new TreeMap<>(scrubbed);
        Programs.restoreLocale(environment);
        environment.keySet().removeIf(CommandEnvironment::belongsToCaller);
        askNobody(environment);
        return environment;
    }

    private static boolean belongsToCaller(String name) {
        return name.startsWith("TROUPE_")
                // The launcher sets it for Troupe's own RocksDB.
                || name.equals("ROCKSDB_MUSL_LIBC")
                || name.startsWith("GIT_CONFIG_KEY_")
                || name.startsWith("GIT_CONFIG_VALUE_")
                || CALLERS_GIT.contains(name)
                || CALLERS_SHELL.contains(name);
    }

    private static void askNobody(Map<String, String> environment) {
        for (String editor : List.of("EDITOR", "VISUAL", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR")) {
            environment.put(editor, "true");
        }
        for (String pager : List.of("PAGER", "GIT_PAGER", "MANPAGER")) {
            environment.put(pager, "cat");
        }
        environment.put("TERM", "dumb");
        environment.put("GIT_TERMINAL_PROMPT", "0");
        environment.put("GIT_ASKPASS", "");
        environment.put("GCM_INTERACTIVE", "never");
        environment.put("SSH_ASKPASS_REQUIRE", "never");
        environment.put("DEBIAN_FRONTEND", "noninteractive");
        // Signing opens a passphrase dialog, and a worktree's own commits never land.
        environment.put("GIT_CONFIG_COUNT", "1");
        environment.put("GIT_CONFIG_KEY_0", "commit.gpgsign");
        environment.put("GIT_CONFIG_VALUE_0", "false");
    }
}
