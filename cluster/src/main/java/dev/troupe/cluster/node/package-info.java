/** The node's end of a cluster: it runs the agents of other machines' runs. */
@NullMarked
package dev.troupe.cluster.node;

import org.jspecify.annotations.NullMarked;
