/** Starts runs as processes of their own. */
@NullMarked
package dev.troupe.app.spawn;

import org.jspecify.annotations.NullMarked;
