package dev.troupe.config.settings;

/** What one agent may use. Every limit is finite. A step is one model call, and tokens are input plus output. */
public record Limits(int steps, long millis, long tokens, double dollars) {}
