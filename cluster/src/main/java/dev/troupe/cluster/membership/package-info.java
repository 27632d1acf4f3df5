/** Joins a process to its cluster, over mutual TLS. */
@NullMarked
package dev.troupe.cluster.membership;

import org.jspecify.annotations.NullMarked;
