/** Text for people and models: counts, durations, clipping, and the error that a user can mend. */
@NullMarked
package dev.troupe.support.text;

import org.jspecify.annotations.NullMarked;
