package dev.troupe.config.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.support.text.UserError;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelsTest {
    private static final ModelCatalogue CATALOGUE = ModelCatalogue.builtIn();
    private static final Map<String, String> KEYS =
            Map.of("ANTHROPIC_API_KEY", "first-secret", "OPENAI_API_KEY", " second-secret\n");

    @Test
    void theFirstKeyThatIsSetChoosesTheModel() {
        assertThat(models(KEYS, null, null).defaultModel()).startsWith("anthropic/");
        assertThat(models(Map.of("ANTHROPIC_API_KEY", " ", "GOOGLE_API_KEY", "k"), null, null)
                        .defaultModel())
                .startsWith("gemini/");
        assertThat(models(Map.of(), null, null).defaultModel()).isNull();
        assertThat(models(KEYS, "ollama/hf.co/a/b:8b", null).defaultModel()).isEqualTo("ollama/hf.co/a/b:8b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "gpt-6", "openai/", "/x", "antropic/x", "openai/a\nb", "openai/x "})
    void aBadNameExplainsTheForm(String name) {
        assertThatThrownBy(() -> Models.checkName(name))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("PROVIDER/ID");
    }

    @ParameterizedTest
    @CsvSource({
        "anthropic/m, http://h/, http://h/v1/messages",
        "anthropic/m, http://h/v1/, http://h/v1/messages",
        "anthropic/m, http://h/v1/messages, http://h/v1/messages",
        "openai/m, HTTPS://h/openai?api-version=1, https://h/openai/responses?api-version=1",
        "compatible/m, http://h:65535, http://h:65535/chat/completions",
        "compatible/m, http://[::1]:8/v1/chat/completions, http://[::1]:8/v1/chat/completions",
        "ollama/m, http://h:11434, http://h:11434/v1/chat/completions",
        "ollama/m, , http://localhost:11434/v1/chat/completions"
    })
    void aBaseUrlGetsItsProtocolsPathAndNeedsNoKey(String model, String base, String address) {
        assertThat(models(Map.of(), model, base).endpoint(model).uri()).hasToString(address);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "localhost:8000",
                "ftp://h",
                "http://",
                "http://h:65536",
                "http://a b/hunter2",
                "http://me:hunter2@h/v1",
                "http://h/v1?api_key=hunter2"
            })
    void aBadBaseUrlIsRefusedAndNotRepeated(String base) {
        assertThatThrownBy(() -> models(Map.of(), "compatible/m", base).endpoint("compatible/m"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("--base-url")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void whatIsMissingIsNamed() {
        Models none = models(Map.of(), null, null);
        assertThatThrownBy(() -> none.endpoint("deepseek/m")).hasMessageContaining("DEEPSEEK_API_KEY");
        assertThatThrownBy(() -> none.endpoint("compatible/m")).hasMessageContaining("--base-url");
        assertThat(Models.noModelAdvice()).contains("--model", "ANTHROPIC_API_KEY", "ollama");
    }

    @Test
    void oneProvidersKeyNeverGoesToAnothersAddress() {
        Models models = models(KEYS, "compatible/m", "http://h/v1");
        assertThat(models.endpoint("compatible/other").headers()).isEmpty();
        assertThat(models.endpoint("anthropic/m").uri()).hasHost("api.anthropic.com");
    }

    @Test
    void withNoDefaultModelTheBaseUrlServesAny() {
        assertThat(models(Map.of(), null, "http://h").endpoint("anthropic/m").uri())
                .hasHost("h");
    }

    @Test
    void aGatewaysTokenGoesToTheGateway() {
        Endpoint endpoint = models(Map.of("ANTHROPIC_AUTH_TOKEN", "t", "ANTHROPIC_BASE_URL", "http://h"), null, null)
                .endpoint("anthropic/m");
        assertThat(endpoint.uri()).hasHost("h");
        assertThat(endpoint.official()).isFalse();
        assertThat(endpoint.headers())
                .containsEntry("Authorization", "Bearer t")
                .doesNotContainKey("x-api-key");
    }

    @Test
    void keysAreTrimmedListedAndNeverPrinted() {
        Models models = models(KEYS, null, null);
        assertThat(models.keys()).containsExactly("first-secret", "second-secret");
        assertThat(models.endpoint("openai/m").headers()).isEqualTo(Map.of("Authorization", "Bearer second-secret"));
        assertThat(models.endpoint("openai/m").toString()).doesNotContain("secret");
    }

    @Test
    void aKeyThatNoHeaderCanHoldIsRefusedByName() {
        assertThatThrownBy(() -> models(Map.of("OPENAI_API_KEY", "hunter\n2"), null, null)
                        .endpoint("openai/m"))
                .hasMessageContaining("OPENAI_API_KEY")
                .hasMessageNotContaining("hunter");
    }

    @Test
    void onlyClaudesCacheNeedsWarming() {
        Models models = models(KEYS, null, null);
        assertThat(Stream.of("anthropic/m", "openrouter/anthropic/m", "openai/m", "ollama/m")
                        .map(models::warmsCache))
                .containsExactly(true, true, false, false);
    }

    private static Models models(Map<String, String> environment, String model, String baseUrl) {
        return new Models(environment, model, baseUrl, CATALOGUE);
    }
}
