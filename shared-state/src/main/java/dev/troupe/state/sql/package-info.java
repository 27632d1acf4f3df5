/** The SQLite projection of all journals, and read-only queries over it. */
@NullMarked
package dev.troupe.state.sql;

import org.jspecify.annotations.NullMarked;
