/** What goes into an agent's requests: prompts, the repository's rules and summary, and its own conversation. */
@NullMarked
package dev.troupe.agent.context;

import org.jspecify.annotations.NullMarked;
