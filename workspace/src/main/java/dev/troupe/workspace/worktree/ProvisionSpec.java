package dev.troupe.workspace.worktree;

import dev.troupe.config.settings.Setup;
import dev.troupe.workspace.shell.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What makes a worktree able to build.
 *
 * @param network whether {@code setup} may use the network
 * @param commandMillis the time limit of setup, run, check and verify
 * @param networkForTasks whether each {@code run} and {@code check} may use the network, whatever its plan said
 * @param variables what every command gets: the plan's params and its folder
 */
public record ProvisionSpec(
        @Nullable Setup setup,
        boolean network,
        List<String> copy,
        long commandMillis,
        boolean networkForTasks,
        Map<String, String> variables) {
    /** Returns the variables of a command that also has some of its own. */
    public Map<String, String> variablesWith(Map<String, String> own) {
        Map<String, String> all = new TreeMap<>(variables);
        all.putAll(own);
        return all;
    }

    /** Returns the variables that hold on another machine too. */
    public Map<String, String> portableVariables() {
        Map<String, String> portable = new TreeMap<>(variables);
        portable.remove(Sandbox.PLAN_DIR);
        return portable;
    }
}
