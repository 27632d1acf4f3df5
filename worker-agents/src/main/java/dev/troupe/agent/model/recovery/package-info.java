/** Aids for weak models, which write calls as text, use other names for tools, or repeat themselves. */
@NullMarked
package dev.troupe.agent.model.recovery;

import org.jspecify.annotations.NullMarked;
