/**
 * A run on more than one machine. {@link dev.troupe.coordinator.cluster.Fleet} is the coordinator's side and
 * {@link dev.troupe.coordinator.cluster.WorkerNode} the node's. Between them is one ordered link for each run and node.
 */
@NullMarked
package dev.troupe.coordinator.cluster;

import org.jspecify.annotations.NullMarked;
