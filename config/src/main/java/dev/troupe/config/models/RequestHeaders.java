package dev.troupe.config.models;

import dev.troupe.support.text.UserError;
import dev.troupe.support.text.VariableReferences;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Works out the headers of a model's requests. The user's config outranks the variable of custom headers, which
 * outranks what the provider needs by default.
 */
final class RequestHeaders {
    private static final List<String> CREDENTIALS = List.of("Authorization", "x-api-key", "api-key");

    private final Map<String, String> environment;
    private final Provider provider;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private RequestHeaders(Map<String, String> environment, Provider provider) {
        this.environment = environment;
        this.provider = provider;
    }

    /**
     * @param official whether the requests go to the provider's own address
     * @return headers in which {@link Endpoint#COMMAND_KEY} stands for the output of the key command
     */
    static Map<String, String> of(
            Map<String, String> environment, Provider provider, RequestOptions options, boolean official) {
        RequestHeaders all = new RequestHeaders(environment, provider);
        all.addDefaults();
        all.addCustom();
        options.headers().forEach((name, value) -> all.addConfigured(name, value, options.keyCommand() != null));
        all.addKey(options.keyCommand() != null, official);
        return Collections.unmodifiableMap(all.headers);
    }

    static boolean haveKey(Map<String, String> headers) {
        return CREDENTIALS.stream().anyMatch(headers::containsKey) || placeCommandKey(headers);
    }

    /** The first of the provider's key variables that is set. */
    static @Nullable String keyVariable(Map<String, String> environment, Provider provider) {
        return provider.keyVariables().stream()
                .filter(name -> !environment.getOrDefault(name, "").isBlank())
                .findFirst()
                .orElse(null);
    }

    private static boolean placeCommandKey(Map<String, String> headers) {
        return headers.values().stream().anyMatch(value -> value.contains(Endpoint.COMMAND_KEY));
    }

    private void addDefaults() {
        if (provider == Provider.ANTHROPIC) {
            headers.put("anthropic-version", "2023-06-01");
            addVariable("anthropic-workspace-id", "", "ANTHROPIC_WORKSPACE_ID");
        } else if (provider == Provider.OPENAI) {
            addVariable("OpenAI-Organization", "", "OPENAI_ORG_ID");
            addVariable("OpenAI-Project", "", "OPENAI_PROJECT_ID");
        }
    }

    private void addCustom() {
        String variable = provider.headersVariable();
        if (variable == null) {
            return;
        }
        for (String line : environment.getOrDefault(variable, "").lines().toList()) {
            if (line.isBlank()) {
                continue;
            }
            int colon = line.indexOf(':');
            String name = line.substring(0, Math.max(0, colon)).strip();
            try {
                RequestOptions.checkHeaderName(name);
            } catch (UserError e) {
                throw new UserError(variable + ": " + e.getMessage(), e);
            }
            put(name, line.substring(colon + 1), variable);
        }
    }

    private void addConfigured(String name, String value, boolean hasKeyCommand) {
        String source = "the header " + name + " under 'models' in your config";
        String expanded;
        try {
            expanded = VariableReferences.expand(
                    value,
                    variable -> hasKeyCommand && variable.equals("key") ? Endpoint.COMMAND_KEY : valueOf(variable));
        } catch (UserError e) {
            throw new UserError(source + " " + e.getMessage() + " or is empty.", e);
        }
        put(name, expanded, source);
    }

    /** A blank variable counts as unset, so that a header is never dropped or sent without its key in silence. */
    private @Nullable String valueOf(String variable) {
        String value = environment.get(variable);
        return value == null || value.isBlank() ? null : value;
    }

    /** A user who supplies a key some other way means it for a gateway, which must not get the provider's key too. */
    private void addKey(boolean hasKeyCommand, boolean official) {
        if (hasKeyCommand) {
            if (placeCommandKey(headers)) {
                return;
            }
            if (provider == Provider.ANTHROPIC && official) {
                headers.put("x-api-key", Endpoint.COMMAND_KEY);
            } else {
                headers.put("Authorization", "Bearer " + Endpoint.COMMAND_KEY);
            }
            return;
        }
        String variable = keyVariable(environment, provider);
        if (variable == null || haveKey(headers)) {
            return;
        }
        if (variable.equals("ANTHROPIC_API_KEY")) {
            addVariable("x-api-key", "", variable);
        } else {
            addVariable("Authorization", "Bearer ", variable);
        }
    }

    private void addVariable(String name, String prefix, String variable) {
        put(name, prefix + environment.getOrDefault(variable, "").strip(), variable);
    }

    /** A blank header is left out, since providers refuse one. */
    private void put(String name, String given, String source) {
        String value = given.strip();
        if (!Endpoint.fitsHeader(value)) {
            throw new UserError(source + " holds a line break or a character that is not ASCII. Copy its value again.");
        }
        if (!value.isEmpty()) {
            headers.put(name, value);
        }
    }
}
