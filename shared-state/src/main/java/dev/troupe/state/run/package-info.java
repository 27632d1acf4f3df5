/**
 * The state of a run, built by applying its journal's events in order. The coordinator decides from it, and readers
 * report from it.
 */
@NullMarked
package dev.troupe.state.run;

import org.jspecify.annotations.NullMarked;
