package dev.troupe.cluster.protocol;

/** What Pekko may put on the wire, as JSON. */
interface Sendable {}
