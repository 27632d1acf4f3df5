/** Merges finished work and moves the run's branch. */
@NullMarked
package dev.troupe.coordinator.landing;

import org.jspecify.annotations.NullMarked;
