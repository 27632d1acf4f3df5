/** The coordinator's end of a cluster: it places agents on nodes and answers their requests. */
@NullMarked
package dev.troupe.cluster.coordinator;

import org.jspecify.annotations.NullMarked;
