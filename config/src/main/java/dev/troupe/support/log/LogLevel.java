package dev.troupe.support.log;

/** How much a log holds. Each level includes those before it. */
public enum LogLevel {
    ERROR,
    WARN,
    INFO,
    DEBUG;

    boolean includes(LogLevel other) {
        return compareTo(other) >= 0;
    }
}
