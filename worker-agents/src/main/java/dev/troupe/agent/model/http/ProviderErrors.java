package dev.troupe.agent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.agent.model.ModelOutcome.Failed;
import dev.troupe.agent.model.ModelOutcome.Fault;
import dev.troupe.config.models.Endpoint;
import dev.troupe.support.text.Text;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpHeaders;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Decides what an error means for the caller, and words it for a person, without any key. */
final class ProviderErrors {
    static final int MAX_QUOTED_CHARACTERS = 600;

    /** A shorter key is a placeholder such as "none", and hiding it would garble ordinary words. */
    static final int MIN_KEY_CHARACTERS = 8;

    private final Endpoint endpoint;
    /** This list grows when a key command prints a new key. */
    private final List<String> keys;

    ProviderErrors(Endpoint endpoint, List<String> keys) {
        this.endpoint = endpoint;
        this.keys = keys;
    }

    /** A response whose status is not a success. */
    Failed refused(int status, HttpHeaders headers, String body) {
        JsonNode json = LenientJson.parse(body);
        return describe(status, headers, json.isMissingNode() ? TextNode.valueOf(body) : json);
    }

    Failed bad(BadReply reply, HttpHeaders headers) {
        return reply.error == null
                ? of(reply.fault, String.valueOf(reply.getMessage()))
                : describe(200, headers, reply.error);
    }

    /** The connection failed. */
    Failed broken(Throwable thrown) {
        Throwable root = thrown;
        boolean connecting = false;
        boolean certificate = false;
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            connecting |= cause instanceof ConnectException || cause instanceof HttpConnectTimeoutException;
            certificate |= cause instanceof CertificateException;
            root = cause;
        }
        String why = quote(
                Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()));
        if (certificate) {
            return of(
                    Fault.ACCOUNT,
                    "has a certificate that Java does not accept: " + why
                            + " Check the address, or add its authority to Java's trust store.");
        }
        if (connecting) {
            String what = root instanceof UnresolvedAddressException
                    ? "has a host name that is not known."
                    : "cannot be reached.";
            return of(Fault.PASSING, what + " Check that the server is up, and --base-url and any proxy.");
        }
        return of(Fault.PASSING, "lost the connection: " + why);
    }

    /** @param problem completes a sentence that starts with the server's name */
    Failed of(Fault fault, String problem) {
        return new Failed(fault, scrub(endpoint + " " + problem), 0);
    }

    private Failed describe(int status, HttpHeaders headers, JsonNode body) {
        JsonNode outer = body.isArray() ? body.path(0) : body;
        JsonNode error = outer.hasNonNull("error") ? outer.path("error") : outer;
        String all =
                (body.isTextual() ? body.asText() : body.toString()).strip().toLowerCase(Locale.ROOT);
        // An error inside a stream may carry the status that it would have had.
        int code = error.path("code").asInt();
        ErrorClassifier verdict =
                ErrorClassifier.of(status == 200 && code >= 400 && code < 600 ? code : status, headers, all);
        String said = quote(said(outer, error));
        String window =
                error.path("n_ctx").isInt() ? " (n_ctx: " + error.path("n_ctx").asInt() + ")" : "";
        String problem =
                (status == 200 ? "sent an error" : "answered " + status) + (said.isEmpty() ? "." : ": " + said);
        long wait = verdict.fault == Fault.PASSING ? RetryAfter.millis(headers, all, Instant.now()) : 0;
        return new Failed(verdict.fault, scrub(endpoint + " " + problem + window + cure(verdict)), wait);
    }

    private static String said(JsonNode outer, JsonNode error) {
        String message = Stream.of(
                        LenientJson.text(error, "message"),
                        LenientJson.text(outer, "message"),
                        LenientJson.text(outer, "detail"))
                .filter(text -> !text.isBlank())
                .findFirst()
                .orElseGet(() -> error.isTextual() ? error.asText() : error.toString());
        // OpenRouter puts the upstream provider's words here.
        return message + " " + LenientJson.text(error.path("metadata"), "raw");
    }

    private String cure(ErrorClassifier verdict) {
        return switch (verdict) {
            case NO_MONEY -> " Add credit or raise the account's limit.";
            case BAD_KEY -> " Check the key " + keySource() + ".";
            case NO_WORKSPACE -> " Set ANTHROPIC_WORKSPACE_ID to the id of the workspace that this key should use.";
            case BAD_REGION -> " The provider does not serve this location. Choose another provider with --model.";
            case BAD_EFFORT -> " Choose a level that this model takes with --effort, or under 'models' in your config.";
            case POLICY -> " This is a refusal by its content filter, and no fault of the task. Try another model.";
            case BAD_PROXY -> " Check the user and password in the proxy variable.";
            case BAD_TARGET -> " Check --model and --base-url.";
            case NO_TOOLS -> " Use a model and a server that are set up for tool calls.";
            case CROWDED -> " Its slots share one window, so calls now go one at a time.";
            case TOO_LARGE, BAD_CALL, STALE_REASONING, PASSING, REJECTED -> "";
        };
    }

    private String keySource() {
        if (endpoint.options().keyCommand() != null) {
            return "that 'key-command' prints";
        }
        return "in " + String.join(" or ", endpoint.provider().keyVariables())
                + (endpoint.options().headers().isEmpty() ? "" : ", or under 'headers' in your config");
    }

    /** Keys are removed before the text is clipped, so that no part of one is left. */
    private String quote(String text) {
        String line = Text.line(scrub(text).replaceAll("\\p{Cc}", " "), MAX_QUOTED_CHARACTERS);
        return line.isEmpty() || ".!?…".indexOf(line.charAt(line.length() - 1)) >= 0 ? line : line + ".";
    }

    private String scrub(String text) {
        String clean = text;
        for (String key : keys) {
            if (key.length() >= MIN_KEY_CHARACTERS) {
                clean = clean.replace(key, "[key]");
            }
        }
        return clean;
    }
}
