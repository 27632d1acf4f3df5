/** The terminal: the live view, plain progress lines, the keyboard and signals. */
@NullMarked
package dev.troupe.app.terminal;

import org.jspecify.annotations.NullMarked;
