/** Typed settings, limits, the model catalogue, and the reader of files that people write. */
@NullMarked
package dev.troupe.config;

import org.jspecify.annotations.NullMarked;
