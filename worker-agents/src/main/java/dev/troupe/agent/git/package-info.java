/** The user's repository: finding it, reading commits, and writing objects and refs with the git program. */
@NullMarked
package dev.troupe.agent.git;

import org.jspecify.annotations.NullMarked;
