/** Runs commands: bounded in time and output, with no terminal and no survivors, in a sandbox where there is one. */
@NullMarked
package dev.troupe.agent.shell;

import org.jspecify.annotations.NullMarked;
