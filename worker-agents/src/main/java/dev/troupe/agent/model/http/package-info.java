/** Sends a request, reads the stream of its reply, and classifies what went wrong. */
@NullMarked
package dev.troupe.agent.model.http;

import org.jspecify.annotations.NullMarked;
