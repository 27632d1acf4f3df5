package dev.troupe.cluster.protocol;

/** Marks the messages that Pekko may send to another member, as JSON. */
interface Sendable {}
