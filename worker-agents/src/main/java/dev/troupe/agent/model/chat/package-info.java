/** The Chat Completions protocol, which most servers speak. */
@NullMarked
package dev.troupe.agent.model.chat;

import org.jspecify.annotations.NullMarked;
