/** Everything that a journal can record. These records are the stored format. */
@NullMarked
package dev.troupe.state.event;

import org.jspecify.annotations.NullMarked;
