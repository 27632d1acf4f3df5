/** The coordinator's actor, and the jobs that it carries out for the run's machine. */
@NullMarked
package dev.troupe.coordinator.runtime;

import org.jspecify.annotations.NullMarked;
