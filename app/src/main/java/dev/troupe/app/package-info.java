/** The entry point. */
@NullMarked
package dev.troupe.app;

import org.jspecify.annotations.NullMarked;
