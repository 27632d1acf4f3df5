package dev.troupe.config.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.config.document.Documents;
import dev.troupe.config.settings.Secrets;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestOptionsTest {
    private static final String SECRET = "made-up-secret-0001";

    @Test
    void theConfigOutranksCustomHeadersWhichOutrankTheDefaults() {
        Map<String, String> environment = Map.of(
                "ANTHROPIC_API_KEY", "key",
                "ANTHROPIC_WORKSPACE_ID", " ",
                "ANTHROPIC_CUSTOM_HEADERS", "Anthropic-Version: next\n\nX-Team: a\nX-Url: http://b");
        assertThat(models(environment, "anthropic/*: {headers: {x-team: b}}")
                        .endpoint("anthropic/m")
                        .headers())
                .isEqualTo(Map.of("x-api-key", "key", "anthropic-version", "next", "X-Team", "b", "X-Url", "http://b"));
    }

    @Test
    void aGatewayWithItsOwnKeyNeverGetsTheProviders() {
        Map<String, String> environment = Map.of("OPENAI_API_KEY", "for-openai", "AZURE", "for-azure");
        assertThat(models(environment, "openai/*: {headers: {api-key: '${AZURE}'}}")
                        .endpoint("openai/m")
                        .headers())
                .isEqualTo(Map.of("api-key", "for-azure"));
        assertThat(models(environment, "openai/*: {key-command: vault}")
                        .endpoint("openai/m")
                        .headers())
                .isEqualTo(Map.of("Authorization", "Bearer ${key}"));
        assertThat(models(environment, "openai/*: {key-command: vault, headers: {X-Key: '${key}'}}")
                        .endpoint("openai/m")
                        .headers())
                .isEqualTo(Map.of("X-Key", "${key}"));
    }

    @Test
    void aBodyKeepsItsTypesAndIsMergedFieldByField() {
        Endpoint endpoint = models(Map.of("OPENAI_API_KEY", "key"), """
                        openai/*: {body: {a: {n: 0.5, text: "7", on: true}, store: null}}
                        openai/m: {body: {a: {list: [1, x]}}}
                        """).endpoint("openai/m");
        assertThat(endpoint.withUserFields((ObjectNode) Json.parse("{\"store\":false,\"a\":{\"kept\":1}}")))
                .hasToString("{\"a\":{\"kept\":1,\"n\":0.5,\"text\":\"7\",\"on\":true,\"list\":[1,\"x\"]}}");
    }

    @Test
    void headerValuesAreKeptFromCommandsAndFromText() {
        Map<String, String> environment =
                Map.of("PLAIN_NAME", SECRET, "OPENAI_CUSTOM_HEADERS", "X-Auth: Bearer another-made-up-one", "A", "b");
        Models models =
                models(environment, "openai/*: {headers: {X-A: 'id=${PLAIN_NAME}', X-B: written-in-the-config}}");
        Secrets secrets = new Secrets(environment, List.of(), models.keys());
        assertThat(secrets.scrubbed()).containsOnlyKeys("A");
        assertThat(secrets.redact(SECRET + " another-made-up-one written-in-the-config"))
                .isEqualTo("[redacted] [redacted] [redacted]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'X: SECRET'", "{'X: SECRET': a}", "{X: \"SECRET\\nb\"}", "{X: 'SECRET ${UNSET}'}"})
    void aBadHeaderIsRefusedWithoutItsValue(String headers) {
        assertThatThrownBy(() -> models(Map.of(), "openai/*: {headers: " + headers.replace("SECRET", SECRET) + "}")
                        .endpoint("openai/m"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("header")
                .hasMessageNotContaining(SECRET);
    }

    @Test
    void anEmptyVariableInAHeaderIsRefusedUnlessItHasADefault() {
        Map<String, String> environment = Map.of("EMPTY", " ", "OPENAI_API_KEY", "key");
        assertThatThrownBy(() -> models(environment, "openai/*: {headers: {api-key: '${EMPTY}'}}")
                        .endpoint("openai/m"))
                .hasMessageContaining("needs the variable EMPTY, which is not set or is empty.");
        assertThat(models(environment, "openai/*: {headers: {X-Team: '${EMPTY:-}'}}")
                        .endpoint("openai/m")
                        .headers())
                .containsOnlyKeys("Authorization");
    }

    @ParameterizedTest
    @ValueSource(strings = {"n: 8", "stream_options: null", "stream_options: {include_usage: false}"})
    void aBodyCannotEscapeTheBudget(String field) {
        assertThatThrownBy(() -> models(Map.of(), "openai/*: {body: {" + field + "}}"))
                .hasMessageContaining("'body' may not set");
    }

    private static Models models(Map<String, String> environment, String yaml) {
        return new Models(
                environment,
                null,
                null,
                ModelCatalogue.builtIn().with(Documents.parse(yaml.getBytes(UTF_8), "config.yaml")));
    }
}
