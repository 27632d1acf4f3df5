package dev.troupe.coordinator.cluster;

/** What Pekko may put on the wire, as JSON. */
interface Sendable {}
