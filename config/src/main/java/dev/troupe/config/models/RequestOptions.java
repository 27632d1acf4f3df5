package dev.troupe.config.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the user's config adds to the requests for a model. These options belong to one machine: they hold secrets, so
 * they are never journalled or sent to a node.
 *
 * @param headers by name, in any case. Their values may still refer to variables.
 * @param body fields to merge into each request
 * @param keyCommand a shell command that prints the key
 */
public record RequestOptions(
        Map<String, String> headers,
        ObjectNode body,
        @Nullable String keyCommand) {
    static final RequestOptions NONE = new RequestOptions(Map.of(), Json.object(), null);

    /** The HTTP client writes these itself, and refuses to take them from a caller. */
    private static final Set<String> RESERVED_HEADERS =
            Set.of("connection", "content-length", "expect", "host", "upgrade", "transfer-encoding");

    /** Replacing any of these would break the conversation or escape the budget. */
    private static final List<String> RESERVED_FIELDS = List.of(
            "model",
            "messages",
            "input",
            "system",
            "instructions",
            "tools",
            "stream",
            "stream_options",
            "n",
            "best_of",
            "n_predict",
            "max_tokens",
            "max_output_tokens",
            "max_completion_tokens");

    /** Reads an entry of the config key {@code models}. No error repeats a header's value. */
    static RequestOptions read(DocumentNode entry) {
        DocumentNode given = entry.get("headers");
        if (given.isPresent() && !given.isMap()) {
            throw given.error("write 'headers' as names with values, as in {X-Team: billing}.");
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        given.fields().forEach((name, value) -> {
            try {
                checkHeaderName(name);
            } catch (UserError e) {
                throw value.error(String.valueOf(e.getMessage()));
            }
            headers.put(name, value.uncut().text().strip());
        });
        ObjectNode body = Json.object();
        entry.get("body").fields().forEach((field, value) -> {
            if (RESERVED_FIELDS.contains(field)) {
                throw value.error(
                        "'body' may not set '" + field + "', since Troupe's requests and budgets depend on it."
                                + (field.startsWith("max_") ? " Set 'max-output' instead." : ""));
            }
            body.set(field, value.json());
        });
        return new RequestOptions(headers, body, entry.get("key-command").ifPresent(DocumentNode::text));
    }

    /** The error does not repeat a malformed name, which may be a whole header with its secret. */
    static void checkHeaderName(String name) {
        if (!name.matches("[\\w!#$%&'*+.^`|~-]+")) {
            throw new UserError("a header's name is not valid. Write each header as Name: value.");
        }
        if (RESERVED_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
            throw new UserError("the header " + name + " cannot be set, since the HTTP client writes it.");
        }
    }

    /** These options with more specific ones laid over them. */
    RequestOptions overriddenBy(RequestOptions specific) {
        Map<String, String> allHeaders = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        allHeaders.putAll(headers);
        allHeaders.putAll(specific.headers);
        return new RequestOptions(
                allHeaders,
                merge(body.deepCopy(), specific.body, true),
                specific.keyCommand == null ? keyCommand : specific.keyCommand);
    }

    /** Merges objects field by field. A null removes its field, unless nulls are kept for a later merge. */
    static ObjectNode merge(ObjectNode target, JsonNode patch, boolean keepNulls) {
        for (Map.Entry<String, JsonNode> field : patch.properties()) {
            String name = field.getKey();
            JsonNode value = field.getValue();
            if (value.isNull() && !keepNulls) {
                target.remove(name);
            } else if (value.isObject()) {
                merge(target.get(name) instanceof ObjectNode inner ? inner : target.putObject(name), value, keepNulls);
            } else {
                target.set(name, value);
            }
        }
        return target;
    }

    @Override
    public String toString() {
        return "headers " + headers.keySet();
    }
}
