/** The pooled folders in which tasks work, and the snapshots that record their changes. */
@NullMarked
package dev.troupe.workspace.worktree;

import org.jspecify.annotations.NullMarked;
