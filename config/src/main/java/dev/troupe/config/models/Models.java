package dev.troupe.config.models;

import dev.troupe.support.text.HostPort;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns model names into addresses, keys and prices. It opens no connection. */
public final class Models {

    private final Map<String, String> environment;
    private final @Nullable String defaultModel;
    private final @Nullable String baseUrl;
    private final ModelCatalogue catalogue;

    public Models(
            Map<String, String> environment,
            @Nullable String model,
            @Nullable String baseUrl,
            ModelCatalogue catalogue) {
        this.environment = Map.copyOf(environment);
        this.baseUrl = baseUrl;
        this.catalogue = catalogue;
        this.defaultModel = model == null ? modelOfFirstKey() : checkName(model);
    }

    /** @throws UserError unless the name is {@code provider/id} */
    public static String checkName(String model) {
        Provider provider = Provider.of(model);
        int slash = model.indexOf('/');
        if (provider != null
                && slash < model.length() - 1
                && model.equals(model.strip())
                && model.chars().noneMatch(Character::isISOControl)) {
            return model;
        }
        String hint =
                provider == null && slash > 0 ? Text.suggestion(model.substring(0, slash), Provider.labels()) : "";
        throw new UserError("'" + Text.line(model, 80) + "' is not a model name. Write PROVIDER/ID, as in"
                + " anthropic/claude-sonnet-5-6 or ollama/qwen3:8b. The providers are "
                + String.join(", ", Provider.labels()) + "." + hint);
    }

    public static String noModelAdvice() {
        return """
                no model is set. Name one with --model PROVIDER/ID, or set one of these keys to use its provider's default:
                  ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY, DEEPSEEK_API_KEY, OPENROUTER_API_KEY.
                A local model needs no key: --model ollama/ID, or --model compatible/ID --base-url http://localhost:8000/v1""";
    }

    /** The model that was named, else the default of the provider whose key is set. */
    public @Nullable String defaultModel() {
        return defaultModel;
    }

    public ModelInfo info(String model) {
        return catalogue.info(model);
    }

    /** Whether a cache entry can be read only once the reply that wrote it has begun, so that siblings should wait. */
    public boolean warmsCache(String model) {
        return Provider.of(model) == Provider.ANTHROPIC || model.startsWith("openrouter/anthropic/");
    }

    /** The value of every provider's key variable that is set. */
    public List<String> keys() {
        return Arrays.stream(Provider.values())
                .flatMap(provider -> provider.keyVariables().stream())
                .map(this::variable)
                .filter(value -> !value.isEmpty())
                .distinct()
                .toList();
    }

    /** @throws UserError if the model lacks a key or a usable address */
    public Endpoint endpoint(String model) {
        Provider provider = Objects.requireNonNull(Provider.of(checkName(model)));
        URI uri = address(provider, model);
        boolean official = provider.baseUrl != null
                && URI.create(provider.baseUrl).getAuthority().equalsIgnoreCase(uri.getAuthority());
        if (official && !provider.isLocal() && keyVariable(provider) == null) {
            throw new UserError(model + " needs a key. Set "
                    + provider.keyVariables().get(0) + ", or choose another model with --model.");
        }
        return new Endpoint(provider, model.substring(model.indexOf('/') + 1), uri, headers(provider), official);
    }

    private URI address(Provider provider, String model) {
        // The flag belongs to one provider, so that another's key never goes to that address.
        if (baseUrl != null && (defaultModel == null || Provider.of(defaultModel) == provider)) {
            return resolve("--base-url", baseUrl, provider);
        }
        String gateway = provider.baseUrlVariable();
        if (gateway != null && !variable(gateway).isEmpty()) {
            return resolve(gateway, variable(gateway), provider);
        }
        if (provider.baseUrl != null) {
            return URI.create(provider.baseUrl + provider.protocol().path);
        }
        throw new UserError(
                baseUrl == null
                        ? model + " needs the server's address. Give --base-url, as in http://localhost:8000/v1."
                        : model + " has no address: --base-url applies only to the provider of " + defaultModel
                                + ". Give a compatible model as --model, or use one provider for all.");
    }

    /** No error here repeats the URL, since a mistyped one may hold a secret. */
    private static URI resolve(String source, String base, Provider provider) {
        String invalid = source + " is not a usable URL. Write one such as http://localhost:8000/v1.";
        URI uri;
        try {
            uri = new URI(base.strip());
        } catch (URISyntaxException e) {
            throw new UserError(invalid);
        }
        String authority = Objects.requireNonNullElse(uri.getRawAuthority(), "");
        String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
        if (authority.contains("@") || query.matches("(?i).*[?&][^=&]*(key|token|secret|password)=.*")) {
            throw new UserError(source + " holds credentials. Take them out of the URL, and put the key in "
                    + provider.keyVariables().get(0) + ".");
        }
        String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
        if (!scheme.matches("https?")
                || uri.getHost() == null
                || uri.getPort() == 0
                || uri.getPort() > HostPort.MAX_PORT) {
            throw new UserError(invalid);
        }
        String path = uri.getRawPath().replaceFirst("/+$", "");
        String suffix = provider.protocol().path;
        if (provider == Provider.ANTHROPIC) {
            path = path.replaceFirst("/v1$", "");
        } else if (provider.isLocal() && path.isEmpty()) {
            path = "/v1";
        }
        return URI.create(scheme + "://" + authority + (path.endsWith(suffix) ? path : path + suffix) + query);
    }

    private Map<String, String> headers(Provider provider) {
        Map<String, String> headers = new LinkedHashMap<>();
        String key = keyVariable(provider);
        if ("ANTHROPIC_API_KEY".equals(key)) {
            headers.put("x-api-key", headerValue("ANTHROPIC_API_KEY"));
        } else if (key != null) {
            headers.put("Authorization", "Bearer " + headerValue(key));
        }
        if (provider == Provider.ANTHROPIC) {
            headers.put("anthropic-version", "2023-06-01");
        } else if (provider == Provider.OPENAI) {
            headers.put("OpenAI-Organization", headerValue("OPENAI_ORG_ID"));
            headers.put("OpenAI-Project", headerValue("OPENAI_PROJECT_ID"));
            headers.values().removeIf(String::isEmpty);
        }
        return Collections.unmodifiableMap(headers);
    }

    private String headerValue(String name) {
        String value = variable(name);
        if (value.chars().anyMatch(c -> c < ' ' || c > '~')) {
            throw new UserError(name + " holds a line break or a character that is not ASCII. Copy its value again.");
        }
        return value;
    }

    private @Nullable String modelOfFirstKey() {
        for (Provider provider : Provider.values()) {
            if (provider.defaultId != null && keyVariable(provider) != null) {
                return provider.label() + "/" + provider.defaultId;
            }
        }
        return null;
    }

    private @Nullable String keyVariable(Provider provider) {
        return provider.keyVariables().stream()
                .filter(name -> !variable(name).isEmpty())
                .findFirst()
                .orElse(null);
    }

    private String variable(String name) {
        return environment.getOrDefault(name, "").strip();
    }
}
