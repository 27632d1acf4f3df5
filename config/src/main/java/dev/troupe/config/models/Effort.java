package dev.troupe.config.models;

/** How hard a model is asked to think. Each model accepts only some of these levels. */
public enum Effort {
    NONE,
    MINIMAL,
    LOW,
    MEDIUM,
    HIGH,
    XHIGH,
    MAX
}
