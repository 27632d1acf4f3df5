/** Anthropic's Messages protocol. */
@NullMarked
package dev.troupe.agent.model.messages;

import org.jspecify.annotations.NullMarked;
