/** One agent as a pure state machine: no clock, no files and no threads. */
@NullMarked
package dev.troupe.agent.loop;

import org.jspecify.annotations.NullMarked;
