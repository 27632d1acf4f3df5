/** The agent's actor, and what carries out its effects on this machine. */
@NullMarked
package dev.troupe.agent.runtime;

import org.jspecify.annotations.NullMarked;
