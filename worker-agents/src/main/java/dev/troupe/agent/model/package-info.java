/** Streaming clients for the model providers' three protocols. */
@NullMarked
package dev.troupe.agent.model;

import org.jspecify.annotations.NullMarked;
