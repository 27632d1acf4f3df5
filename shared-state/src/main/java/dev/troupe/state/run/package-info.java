/** A run as the fold of its journal. The coordinator decides from it, and readers report from it. */
@NullMarked
package dev.troupe.state.run;

import org.jspecify.annotations.NullMarked;
