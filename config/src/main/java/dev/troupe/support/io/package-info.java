/** Small utilities for files, resources, JSON, records, hashes and threads. */
@NullMarked
package dev.troupe.support.io;

import org.jspecify.annotations.NullMarked;
