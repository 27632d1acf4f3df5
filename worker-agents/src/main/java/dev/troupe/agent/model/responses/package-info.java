/** OpenAI's Responses protocol. */
@NullMarked
package dev.troupe.agent.model.responses;

import org.jspecify.annotations.NullMarked;
