/** The supervising actor, and what carries out a run's jobs on this machine. */
@NullMarked
package dev.troupe.coordinator.runtime;

import org.jspecify.annotations.NullMarked;
