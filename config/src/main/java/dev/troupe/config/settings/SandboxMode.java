package dev.troupe.config.settings;

/** Whether commands run in a sandbox: where there is one, always, or never. */
public enum SandboxMode {
    AUTO,
    ON,
    OFF
}
