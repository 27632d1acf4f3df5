/** What a repository remembers across runs, and how it is found again. */
@NullMarked
package dev.troupe.state.memory;

import org.jspecify.annotations.NullMarked;
