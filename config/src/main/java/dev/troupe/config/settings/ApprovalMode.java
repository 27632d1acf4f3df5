package dev.troupe.config.settings;

/** How a request for approval is answered. */
public enum ApprovalMode {
    ASK,
    AUTO,
    NEVER
}
