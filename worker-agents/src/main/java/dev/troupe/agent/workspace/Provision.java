package dev.troupe.agent.workspace;

import dev.troupe.config.Setup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What makes a worktree able to build.
 *
 * @param network whether {@code setup} may use the network
 * @param commandMillis the time limit of setup, run, check and verify
 */
public record Provision(@Nullable Setup setup, boolean network, List<String> copy, long commandMillis) {}
