package dev.troupe.config.settings;

import java.nio.file.Path;
import java.util.Map;

/** Where Troupe keeps files outside a repository, by the XDG base directory rules. */
public record Directories(Map<String, String> environment) {
    public Path configFile() {
        return base("XDG_CONFIG_HOME", ".config").resolve("config.yaml");
    }

    public Path state() {
        return base("XDG_STATE_HOME", ".local/state");
    }

    private Path base(String variable, String underHome) {
        Path given = Path.of(environment.getOrDefault(variable, ""));
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        return (given.isAbsolute() ? given : home.resolve(underHome)).resolve("troupe");
    }
}
