/** A model call in no provider's format, and what the three protocols share. */
@NullMarked
package dev.troupe.agent.model;

import org.jspecify.annotations.NullMarked;
