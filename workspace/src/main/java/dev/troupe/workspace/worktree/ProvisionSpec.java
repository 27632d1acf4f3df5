package dev.troupe.workspace.worktree;

import dev.troupe.config.settings.Setup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What makes a worktree able to build.
 *
 * @param network whether {@code setup} may use the network
 * @param commandMillis the time limit of setup, run, check and verify
 * @param networkForTasks whether each {@code run} and {@code check} may use the network, whatever its plan said
 */
public record ProvisionSpec(
        @Nullable Setup setup, boolean network, List<String> copy, long commandMillis, boolean networkForTasks) {}
