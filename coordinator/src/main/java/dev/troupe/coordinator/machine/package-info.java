/** A run as a pure state machine: no clock, no files and no threads. */
@NullMarked
package dev.troupe.coordinator.machine;

import org.jspecify.annotations.NullMarked;
