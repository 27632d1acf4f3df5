package dev.troupe.config.models;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A service that hosts models. When no model is named, the first provider whose key is set supplies the default. */
public enum Provider {
    ANTHROPIC("https://api.anthropic.com", "claude-sonnet-5-6", "ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN"),
    OPENAI("https://api.openai.com/v1", "gpt-6.2-sol", "OPENAI_API_KEY"),
    GEMINI(
            "https://generativelanguage.googleapis.com/v1beta/openai",
            "gemini-3.8-flash",
            "GOOGLE_API_KEY GEMINI_API_KEY"),
    DEEPSEEK("https://api.deepseek.com", "deepseek-v4-pro", "DEEPSEEK_API_KEY"),
    OPENROUTER("https://openrouter.ai/api/v1", "anthropic/claude-sonnet-5.6", "OPENROUTER_API_KEY"),
    OLLAMA("http://localhost:11434/v1", null, "OLLAMA_API_KEY"),
    LLAMACPP("http://localhost:9931/v1", null, "LLAMA_API_KEY"),
    COMPATIBLE(null, null, "COMPATIBLE_API_KEY");

    /** A wire format, with the path that follows the base URL. */
    public enum Protocol {
        MESSAGES("/v1/messages"),
        RESPONSES("/responses"),
        CHAT("/chat/completions");

        final String path;

        Protocol(String path) {
            this.path = path;
        }
    }

    final @Nullable String baseUrl;
    final @Nullable String defaultId;
    private final String keyVariables;
    private final String prefix = label() + "/";

    Provider(@Nullable String baseUrl, @Nullable String defaultId, String keyVariables) {
        this.baseUrl = baseUrl;
        this.defaultId = defaultId;
        this.keyVariables = keyVariables;
    }

    /** The provider that {@code provider/id} names, if there is one. */
    public static @Nullable Provider of(String model) {
        for (Provider provider : values()) {
            if (model.startsWith(provider.prefix)) {
                return provider;
            }
        }
        return null;
    }

    static List<String> labels() {
        return Arrays.stream(values()).map(Provider::label).toList();
    }

    /** The name that people write. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Protocol protocol() {
        return switch (this) {
            case ANTHROPIC -> Protocol.MESSAGES;
            case OPENAI -> Protocol.RESPONSES;
            case GEMINI, DEEPSEEK, OPENROUTER, OLLAMA, LLAMACPP, COMPATIBLE -> Protocol.CHAT;
        };
    }

    /** The variables that may hold its key. The first that is set wins. */
    public List<String> keyVariables() {
        return List.of(keyVariables.split(" "));
    }

    /** The variable that points the provider's own clients at a gateway, or null if it has none. */
    @Nullable
    String baseUrlVariable() {
        return this == ANTHROPIC || this == OPENAI ? name() + "_BASE_URL" : null;
    }

    /** The variable from which the provider's own clients read more headers, as {@code Name: value} lines. */
    @Nullable
    String headersVariable() {
        return this == ANTHROPIC || this == OPENAI ? name() + "_CUSTOM_HEADERS" : null;
    }

    /** The name under {@code models} that stands for all of this provider's models. */
    String wildcard() {
        return prefix + "*";
    }

    boolean isLocal() {
        return this == OLLAMA || this == LLAMACPP;
    }
}
