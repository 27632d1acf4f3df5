/** The command line. */
@NullMarked
package dev.troupe.app;

import org.jspecify.annotations.NullMarked;
