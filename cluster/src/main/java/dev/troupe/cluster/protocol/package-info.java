/** What a coordinator and a node say to each other, and the link that carries it. */
@NullMarked
package dev.troupe.cluster.protocol;

import org.jspecify.annotations.NullMarked;
