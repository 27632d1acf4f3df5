package dev.troupe.config;

/** How a request for approval is answered. */
public enum Approve {
    ASK,
    AUTO,
    NEVER
}
