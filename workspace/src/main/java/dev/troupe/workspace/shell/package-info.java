/** Runs commands, in a sandbox where there is one. */
@NullMarked
package dev.troupe.workspace.shell;

import org.jspecify.annotations.NullMarked;
