package dev.troupe.config.settings;

/** Whether a second agent holds a run's change against its goal. */
public enum ReviewMode {
    ON,
    OFF
}
