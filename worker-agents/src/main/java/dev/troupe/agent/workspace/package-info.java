/** Pooled worktrees, their snapshots, and what a prompt says about the repository. */
@NullMarked
package dev.troupe.agent.workspace;

import org.jspecify.annotations.NullMarked;
