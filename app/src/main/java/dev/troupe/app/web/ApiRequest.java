package dev.troupe.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One HTTP request. Its methods refuse a parameter or a field that they cannot use, and name it. */
final class ApiRequest {
    static final int MAX_BODY_BYTES = 1 << 20;
    static final int MAX_PAGE_ITEMS = 1000;
    private static final int PAGE_ITEMS = 100;

    private final Context context;

    ApiRequest(Context context, List<String> parameters) {
        this.context = context;
        for (String name : context.queryParamMap().keySet()) {
            if (!name.isEmpty() && !parameters.contains(name)) {
                throw new UserError("this route has no parameter '" + Text.line(name, 40) + "'. "
                        + (parameters.isEmpty() ? "It takes none." : "It takes: " + String.join(", ", parameters)));
            }
        }
    }

    Context context() {
        return context;
    }

    String segment(String name) {
        return context.pathParam(name);
    }

    /** An empty parameter counts as absent, as an empty field of a form does. */
    DocumentNode query(String name) {
        String value = context.queryParam(name);
        return DocumentNode.scalar(name, value == null || value.isBlank() ? null : value);
    }

    @Nullable
    String text(String name) {
        return query(name).ifPresent(DocumentNode::text);
    }

    int number(String name, int fallback) {
        return query(name).isPresent() ? (int) query(name).whole(0, Integer.MAX_VALUE) : fallback;
    }

    int limit() {
        return query("limit").isPresent() ? (int) query("limit").whole(1, MAX_PAGE_ITEMS) : PAGE_ITEMS;
    }

    /** Returns the part of a list that {@code offset} and {@code limit} ask for. */
    <T> List<T> page(List<T> all) {
        return all.stream().skip(number("offset", 0)).limit(limit()).toList();
    }

    /** Reads the body as a JSON object that may have only these keys. An empty body counts as an empty object. */
    JsonNode body(String... keys) {
        JsonNode body;
        try {
            byte[] bytes = context.req().getInputStream().readNBytes(MAX_BODY_BYTES + 1);
            if (bytes.length > MAX_BODY_BYTES) {
                throw new ApiError(
                        413,
                        "the body is over " + Text.count(MAX_BODY_BYTES, "byte")
                                + ". Put long text in a file of the repository, and name that.");
            }
            body = bytes.length == 0 ? Json.object() : Json.MAPPER.readTree(bytes);
        } catch (JsonProcessingException e) {
            throw new UserError(
                    "the body is not JSON (" + Text.line(e.getOriginalMessage(), 120) + "). " + shape(keys), e);
        } catch (IOException e) {
            throw new UserError("the body could not be read to its end. Send it again, in UTF-8.", e);
        }
        if (!body.isObject()) {
            throw new UserError("the body is not a JSON object. " + shape(keys));
        }
        DocumentNode.of("body", body).allowOnly(List.of(keys));
        return body;
    }

    static DocumentNode field(JsonNode body, String key) {
        if (body.path(key).isNumber()) {
            throw new UserError(key + ": expected no number here. Put text in quotes.");
        }
        return body.has(key) ? DocumentNode.of(key, body.get(key)) : DocumentNode.scalar(key, null);
    }

    private static String shape(String... keys) {
        return "Send one object. Its keys: " + String.join(", ", keys);
    }

    void reply(JsonNode json) {
        send(context, json);
    }

    static void send(Context context, JsonNode json) {
        context.contentType("application/json").result((json + "\n").getBytes(UTF_8));
    }
}
