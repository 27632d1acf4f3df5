package dev.troupe.config.models;

import dev.troupe.support.text.HeaderSecrets;
import dev.troupe.support.text.HostPort;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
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

    /** Returns the model that the user named, or else the default model of the first provider whose key is set. */
    public @Nullable String defaultModel() {
        return defaultModel;
    }

    public ModelInfo info(String model) {
        return catalogue.info(model);
    }

    public ModelCatalogue catalogue() {
        return catalogue;
    }

    /** Whether a cost limit can bind: the model has known prices, or its provider reports what each call cost. */
    public boolean hasCosts(String model) {
        return info(model).priced() || Provider.of(model) == Provider.OPENROUTER;
    }

    /** Whether this is Claude at a provider that takes its cache markers. */
    public static boolean marksCache(String model) {
        return Provider.of(model) == Provider.ANTHROPIC || model.startsWith("openrouter/anthropic/");
    }

    /**
     * Whether the provider's prompt cache can be read only after the reply that wrote it has begun. If so, agents that
     * share a prompt should wait for the first one's reply.
     */
    public boolean warmsCache(String model) {
        return marksCache(model);
    }

    /** Every key and every header value that the user has given for any model. */
    public List<String> keys() {
        List<String> secrets = new ArrayList<>(catalogue.headerSecrets(environment));
        for (Provider provider : Provider.values()) {
            provider.keyVariables().forEach(name -> secrets.add(variable(name)));
            String headers = provider.headersVariable();
            secrets.addAll(headers == null ? List.of() : HeaderSecrets.inLines(variable(headers)));
        }
        return secrets.stream().filter(value -> !value.isEmpty()).distinct().toList();
    }

    /** @throws UserError if the model lacks a key or a usable address */
    public Endpoint endpoint(String model) {
        Provider provider = Objects.requireNonNull(Provider.of(checkName(model)));
        URI uri = address(provider, model);
        boolean official = provider.baseUrl != null
                && URI.create(provider.baseUrl).getAuthority().equalsIgnoreCase(uri.getAuthority());
        RequestOptions options = catalogue.options(model);
        Map<String, String> headers = RequestHeaders.of(environment, provider, options, official);
        if (official && !provider.isLocal() && !RequestHeaders.haveKey(headers)) {
            throw new UserError(model + " needs a key. Set " + String.join(" or ", provider.keyVariables())
                    + ", or choose another model with --model.");
        }
        return new Endpoint(provider, model.substring(model.indexOf('/') + 1), uri, headers, options, official);
    }

    private URI address(Provider provider, String model) {
        // --base-url applies to one provider only, so that the key of another provider is never sent to that address.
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

    private @Nullable String modelOfFirstKey() {
        for (Provider provider : Provider.values()) {
            if (provider.defaultId != null && RequestHeaders.keyVariable(environment, provider) != null) {
                return provider.label() + "/" + provider.defaultId;
            }
        }
        return null;
    }

    private String variable(String name) {
        return environment.getOrDefault(name, "").strip();
    }
}
