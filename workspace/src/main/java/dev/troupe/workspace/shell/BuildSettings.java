package dev.troupe.workspace.shell;

import dev.troupe.config.settings.Directories;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The user's settings for build tools. Commands need them, so they stay readable, and their tokens are redacted. */
public final class BuildSettings {
    private static final List<String> IN_HOME = List.of(
            ".npmrc",
            ".yarnrc",
            ".yarnrc.yml",
            ".bunfig.toml",
            ".m2/settings.xml",
            ".m2/settings-security.xml",
            ".gradle/gradle.properties",
            ".gradle/init.gradle",
            ".gradle/init.gradle.kts",
            ".sbt/.credentials",
            ".ivy2/.credentials",
            ".pip/pip.conf",
            ".condarc",
            ".cargo/config.toml",
            ".cargo/config",
            ".nuget/NuGet/NuGet.Config",
            ".bundle/config",
            ".gemrc",
            ".composer/auth.json",
            ".hex/hex.config",
            ".bazelrc",
            ".terraformrc",
            ".gitconfig");

    private static final List<String> IN_CONFIG = List.of(
            "pip/pip.conf",
            "uv/uv.toml",
            "pypoetry/auth.toml",
            "pypoetry/config.toml",
            "pnpm/rc",
            "composer/auth.json",
            "NuGet/NuGet.Config",
            "helm/repositories.yaml",
            "go/env",
            "git/config");

    private static final List<String> IN_CHECKOUT =
            List.of(".npmrc", ".yarnrc.yml", "settings.xml", ".mvn/settings.xml", "gradle.properties");

    private static final List<String> VARIABLES = List.of(
            "npm_config_userconfig",
            "NPM_CONFIG_USERCONFIG",
            "PIP_CONFIG_FILE",
            "UV_CONFIG_FILE",
            "CONDARC",
            "GIT_CONFIG_GLOBAL");

    private BuildSettings() {}

    /** They need not exist. */
    public static List<Path> files(Map<String, String> environment, Path checkout) {
        SandboxHost host = SandboxHost.of(environment, new Directories(environment).state());
        return Stream.of(
                        IN_HOME.stream().flatMap(host::inHomes),
                        host.configFolders()
                                .flatMap(config -> IN_CONFIG.stream().map(config::resolve)),
                        IN_CHECKOUT.stream().map(checkout::resolve),
                        VARIABLES.stream().flatMap(host::paths),
                        host.paths("GRADLE_USER_HOME").map(home -> home.resolve("gradle.properties")),
                        host.paths("CARGO_HOME").map(home -> home.resolve("config.toml")),
                        host.paths("COMPOSER_HOME").map(home -> home.resolve("auth.json")))
                .flatMap(paths -> paths)
                .distinct()
                .toList();
    }
}
