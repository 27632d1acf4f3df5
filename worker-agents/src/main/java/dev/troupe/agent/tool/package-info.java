/** The tools that agents call. Each is one subclass of {@code Tool}, and {@code Toolbox} lists them. */
@NullMarked
package dev.troupe.agent.tool;

import org.jspecify.annotations.NullMarked;
