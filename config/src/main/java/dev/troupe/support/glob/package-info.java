/** Globs as git reads them, plus braces. */
@NullMarked
package dev.troupe.support.glob;

import org.jspecify.annotations.NullMarked;
