/** A run's budget and its pace towards the providers. */
@NullMarked
package dev.troupe.coordinator.gate;

import org.jspecify.annotations.NullMarked;
