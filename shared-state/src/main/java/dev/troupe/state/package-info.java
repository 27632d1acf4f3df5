/** The events of a run, and the journal that holds them. Every record here is part of the stored format. */
@NullMarked
package dev.troupe.state;

import org.jspecify.annotations.NullMarked;
