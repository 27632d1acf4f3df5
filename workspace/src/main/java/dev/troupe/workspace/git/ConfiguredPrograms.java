package dev.troupe.workspace.git;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Overrides for the programs that the user's git config names: filters, hooks and merge drivers. */
final class ConfiguredPrograms {
    private static final Pattern FILTER = Pattern.compile("filter\\..+\\.(clean|smudge|process)");
    private static final Pattern HOOK = Pattern.compile("(hook\\..+)\\.(command|event)");
    private static final Pattern MERGE_DRIVER = Pattern.compile("(merge\\..+)\\.(driver|name|recursive)");
    /**
     * The LFS filter may start in the worktree: it runs no file from there, and it needs to read a file's size there.
     */
    private static final Pattern LFS =
            Pattern.compile("(/\\S*/)?git[- ]lfs (clean|smudge|filter-process)( --skip)?( --)?( %f)?");

    private static final String ENTER_CHECKOUT = "cd \"$TROUPE_CHECKOUT\" || exit; unset OLDPWD GIT_INDEX_FILE;"
            + " export GIT_DIR=\"$TROUPE_GIT_DIR\" GIT_WORK_TREE=\"$TROUPE_CHECKOUT\"\n";
    /** A filter that opens the path, and leaves its input unread, would give the user's version of the file. */
    private static final String REQUIRE_INPUT_READ =
            " && { [ $(wc -c) -eq 0 ] || { echo 'error: the filter of' %f 'did not read its input' >&2; false; }; }";

    private ConfiguredPrograms() {}

    /**
     * Git for a work tree that tasks write to. Filters start in the user's checkout, so the scripts, modules and
     * settings that they look for are the user's. Hooks are turned off by name, since git 2.54 may know no other way.
     */
    static Git awayFromTasks(Git git, Map<String, String> config, Path checkout, Path gitDirectory) {
        Map<String, String> overrides = new LinkedHashMap<>();
        config.forEach((key, command) -> {
            Matcher hook = HOOK.matcher(key);
            if (hook.matches()) {
                overrides.put(hook.group(1) + ".enabled", "false");
            } else if (FILTER.matcher(key).matches()
                    && !command.isBlank()
                    && !LFS.matcher(command).matches()) {
                boolean mayOpenPath = key.endsWith(".clean") && command.contains("%f");
                overrides.put(key, ENTER_CHECKOUT + "(" + command + "\n)" + (mayOpenPath ? REQUIRE_INPUT_READ : ""));
            }
        });
        return git.withVariable("TROUPE_CHECKOUT", checkout.toString())
                .withVariable("TROUPE_GIT_DIR", gitDirectory.toString())
                .configured(overrides);
    }

    /**
     * A merge driver can drop one side and report a clean merge. Git cannot unset a driver, so each is replaced by a
     * plain merge of lines.
     */
    static Git withoutMergeDrivers(Git git, Map<String, String> config, String ours, String theirs) {
        Map<String, String> overrides = new LinkedHashMap<>(Map.of("merge.default", "text"));
        for (String key : config.keySet()) {
            Matcher driver = MERGE_DRIVER.matcher(key);
            if (driver.matches()) {
                overrides.put(
                        driver.group(1) + ".driver",
                        "git merge-file -q --marker-size=%L -L " + ours + " -L base -L " + theirs
                                + " %A %O %B || exit 1");
            }
        }
        return git.configured(overrides);
    }
}
