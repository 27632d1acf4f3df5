/** Reads the bash commands of a plan, to run them strictly and to find the files that they execute. */
@NullMarked
package dev.troupe.workspace.script;

import org.jspecify.annotations.NullMarked;
