package dev.troupe.config.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "OPENAI_API_KEY",
                "ANTHROPIC_AUTH_TOKEN",
                "AWS_SECRET_ACCESS_KEY",
                "AWS_ACCESS_KEY_ID",
                "GH_TOKEN",
                "PGPASSWORD",
                "MYSQL_PWD",
                "DB_PASS",
                "npm_config__authToken",
                "SENTRY_DSN",
                "APIKEY",
                "GITHUB_PAT",
                "SSH_AUTH_SOCK",
                "GOOGLE_APPLICATION_CREDENTIALS",
                "SLACK_WEBHOOK_URL",
                "my.secret",
                "TOKEN2",
                "ORG_GRADLE_PROJECT_signingKey",
                "SECRETKEYBASE",
                "GPG_PASSPHRASE"
            })
    void aNameThatSuggestsASecretIsDropped(String name) {
        assertThat(secrets(Map.of(name, "value")).scrubbed()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PATH", "PWD", "HOME", "GIT_AUTHOR_NAME", "KEYBOARD", "TOKENIZERS_PARALLELISM", "COMPASS_HOME",
                "PYTHONPATH", "SSL_CERT_FILE", "GOPRIVATE", "MONKEY", "XDG_SESSION_TYPE", "_", "MAX_THINKING_TOKENS",
                "COREPACK_INTEGRITY_KEYS"
            })
    void aHarmlessNameIsKept(String name) {
        assertThat(secrets(Map.of(name, "value")).scrubbed()).containsKey(name);
    }

    @ParameterizedTest
    @CsvSource({
        "DATABASE_URL, postgres://app:hunter2@db.example/app, false",
        "REDIS_URL, redis://:hunter2@cache.example, false",
        "REMOTE, https://abcdefghij0123456789abcd@git.example/repo, false",
        "CONNECTION, Server=db;Password=hunter2;, false",
        "DATABASE_URL, postgres://app@db.example:5432/app, true",
        "REGISTRY, https://registry.example:8443/@scope, true",
        "https_proxy, http://me:hunter2@proxy.example:3128, true",
        "GOPROXY, https://me:hunter2@modules.example, false"
    })
    void aValueWithAPasswordIsDroppedUnlessItNamesAProxy(String name, String value, boolean kept) {
        assertThat(secrets(Map.of(name, value)).scrubbed().containsKey(name)).isEqualTo(kept);
    }

    @Test
    void anAllowedKeyReachesCommandsAndIsStillRedacted() {
        Secrets secrets = new Secrets(Map.of("OPENAI_API_KEY", "made-up-key-0001"), List.of("OPENAI_API_KEY"));

        assertThat(secrets.scrubbed()).containsKey("OPENAI_API_KEY");
        assertThat(secrets.redact("a made-up-key-0001 b made-up-key-0001")).isEqualTo("a [redacted] b [redacted]");
    }

    @Test
    void aValueTooShortToBeAKeyIsNotRedacted() {
        String key = "k".repeat(Secrets.SHORTEST_KEY_CHARACTERS);
        String placeholder = "p".repeat(Secrets.SHORTEST_KEY_CHARACTERS - 1);

        assertThat(secrets(Map.of("ANTHROPIC_AUTH_TOKEN", key, "OLLAMA_API_KEY", placeholder))
                        .redact(key + " " + placeholder))
                .isEqualTo("[redacted] " + placeholder);
    }

    @Test
    void aKeyThatContainsAnotherLeavesNoRemainder() {
        Secrets secrets = secrets(Map.of("A_API_KEY", "made-up-key-0001", "B_API_KEY", "made-up-key-0001-longer\n"));

        assertThat(secrets.redact("made-up-key-0001-longer")).isEqualTo("[redacted]");
    }

    private static Secrets secrets(Map<String, String> environment) {
        return new Secrets(environment, List.of());
    }
}
