package dev.troupe.workspace.shell;

import dev.troupe.config.settings.Option;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The user's side of a sandbox.
 *
 * @param homes HOME and the account's own home, which differs at times and is the one that Java and ssh use
 */
record SandboxHost(Map<String, String> environment, Path state, List<Path> homes) {
    private static final List<String> KEYS_IN_HOME = List.of(
            ".ssh",
            ".gnupg",
            ".aws",
            ".azure",
            ".kube",
            ".docker",
            ".oci",
            ".password-store",
            ".netrc",
            ".git-credentials",
            ".pgpass",
            ".my.cnf",
            ".pypirc",
            ".vault-token",
            ".Xauthority",
            ".gem/credentials",
            ".terraform.d/credentials.tfrc.json",
            ".local/share/keyrings",
            ".claude",
            ".claude.json",
            ".codex",
            ".gemini",
            ".qwen",
            ".copilot",
            ".cursor",
            ".continue",
            ".codeium",
            ".cline",
            ".factory",
            ".augment",
            ".openhands",
            ".pi",
            ".aider",
            ".aider.conf.yml",
            ".local/share/opencode",
            ".local/share/amp",
            ".local/share/crush",
            ".mozilla",
            "Library/Keychains",
            "Library/Cookies",
            // People export keys in these, or have typed them.
            ".env",
            ".envrc",
            ".profile",
            ".bashrc",
            ".bashrc.d",
            ".bashrc.local",
            ".bash_profile",
            ".bash_login",
            ".bash_logout",
            ".bash_aliases",
            ".zshrc",
            ".zshrc.local",
            ".zshenv",
            ".zprofile",
            ".zlogin",
            ".zlogout",
            ".kshrc",
            ".cshrc",
            ".tcshrc",
            ".login",
            ".xprofile",
            ".pam_environment",
            ".bash_history",
            ".zsh_history",
            ".local/share/fish/fish_history",
            ".python_history",
            ".node_repl_history",
            ".psql_history",
            ".mysql_history");

    private static final List<String> KEYS_IN_CONFIG = List.of(
            "troupe",
            "gh",
            "hub",
            "glab-cli",
            "gcloud",
            "git/credentials",
            "github-copilot",
            "claude",
            "opencode",
            "goose",
            "amp",
            "crush",
            "cursor",
            "Cursor",
            "fish",
            "zsh",
            "nushell",
            "environment.d",
            "op",
            "rclone",
            "sops",
            "containers/auth.json",
            "google-chrome",
            "chromium");

    private static final List<String> KEY_VARIABLES = List.of(
            "GNUPGHOME",
            "AWS_SHARED_CREDENTIALS_FILE",
            "AWS_WEB_IDENTITY_TOKEN_FILE",
            "AZURE_CONFIG_DIR",
            "CLOUDSDK_CONFIG",
            "GOOGLE_APPLICATION_CREDENTIALS",
            "KUBECONFIG",
            "DOCKER_CONFIG",
            "GH_CONFIG_DIR",
            "CLAUDE_CONFIG_DIR",
            "CODEX_HOME",
            "HISTFILE",
            "NETRC",
            "XAUTHORITY",
            "SSH_AUTH_SOCK");

    static SandboxHost of(Map<String, String> environment, Path state) {
        List<Path> homes = Stream.of(environment.getOrDefault("HOME", ""), System.getProperty("user.home", ""))
                .filter(home -> home.startsWith("/"))
                .map(Path::of)
                .distinct()
                .toList();
        return new SandboxHost(Map.copyOf(environment), state.toAbsolutePath(), homes);
    }

    /** The variable's value, if it is an absolute path. */
    Optional<Path> path(String variable) {
        return paths(variable).findFirst();
    }

    /** The absolute paths in a variable that may hold a list. */
    Stream<Path> paths(String variable) {
        return Stream.of(environment.getOrDefault(variable, "").split(":"))
                .filter(value -> value.startsWith("/"))
                .map(Path::of);
    }

    /** Where a tool keeps its files: what the variable says, or else a folder in the home. */
    Optional<Path> folder(String variable, String inHome) {
        return path(variable).or(() -> inHomes(inHome).findFirst());
    }

    Stream<Path> inHomes(String relative) {
        return homes.stream().map(home -> home.resolve(relative));
    }

    Stream<Path> configFolders() {
        return Stream.concat(paths("XDG_CONFIG_HOME"), inHomes(".config"));
    }

    /** Files and folders that a sandboxed command must not read. They need not exist. */
    List<Path> keys() {
        return Stream.of(
                        KEYS_IN_HOME.stream().flatMap(this::inHomes),
                        configFolders()
                                .flatMap(config -> KEYS_IN_CONFIG.stream().map(config::resolve)),
                        paths("ZDOTDIR")
                                .flatMap(folder -> KEYS_IN_HOME.stream()
                                        .filter(name -> name.startsWith(".z"))
                                        .map(folder::resolve)),
                        KEY_VARIABLES.stream().flatMap(this::paths),
                        Stream.ofNullable(environment.get(Option.CLUSTER.variable()))
                                .filter(folder -> folder.startsWith("/"))
                                .map(folder -> Path.of(folder, Sandbox.CLUSTER_KEY)),
                        folder("CARGO_HOME", ".cargo").stream()
                                .flatMap(cargo -> Stream.of("credentials", "credentials.toml")
                                        .map(cargo::resolve)),
                        folder("XDG_CACHE_HOME", ".cache").stream()
                                .flatMap(cache -> Stream.of("huggingface/token", "huggingface/stored_tokens")
                                        .map(cache::resolve)))
                .flatMap(paths -> paths)
                .distinct()
                .toList();
    }
}
