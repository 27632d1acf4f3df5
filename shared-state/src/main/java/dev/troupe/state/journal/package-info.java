/** The journal in RocksDB, its readers, and the folder in which a run keeps it. */
@NullMarked
package dev.troupe.state.journal;

import org.jspecify.annotations.NullMarked;
