/** Reading, checking and writing plans. */
@NullMarked
package dev.troupe.coordinator.plan;

import org.jspecify.annotations.NullMarked;
