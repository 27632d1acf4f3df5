/** The user's repository: commits, refs, merges, and applying a branch to the checkout. */
@NullMarked
package dev.troupe.workspace.git;

import org.jspecify.annotations.NullMarked;
