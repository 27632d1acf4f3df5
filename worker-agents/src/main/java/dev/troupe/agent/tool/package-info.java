/** The tools that agents call. */
@NullMarked
package dev.troupe.agent.tool;

import org.jspecify.annotations.NullMarked;
