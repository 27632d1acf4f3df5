package dev.troupe.agent.model.recovery;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds what looks like a tool call in a model's text. {@link CallsInText} decides whether it is one. */
public final class CallSyntax {
    /** After this many, the rest of a reply counts as one call that cannot be read. That bounds the work on any text. */
    static final int MAX_SPANS = 100;

    static final String OPENING_TAG = "<(?:tool|function)_calls?>|\\[TOOL_CALLS]|<\\|(?:python_tag|tool_call)\\|>"
            + "|<｜tool▁calls?▁begin｜>|<\\|tool_calls?_(?:section_)?begin\\|>";
    static final String CLOSING_TAG = "</(?:tool|function)_calls?>|<\\|(?:eom_id|eot_id|im_end)\\|>";

    private static final List<String> NAME_KEYS = List.of("name", "tool", "tool_name", "function", "action");
    private static final List<String> ARGUMENT_KEYS =
            List.of("arguments", "parameters", "args", "input", "tool_input", "action_input");
    private static final int HEAD_CHARACTERS = 200;

    private static final Pattern START = Pattern.compile("(?<tag>" + OPENING_TAG + ")"
            + "|<(?:function=|invoke name=)\"?(?<xml>[\\w.-]{1,64})\"?>"
            + "|(?<json>(?:\\[\\s{0,40})?\\{\\s{0,40}[\"']?\\w{1,40}[\"']?\\s?:)"
            + "|(?<![\\w.-])(?<named>[\\w-]{1,64})(?:\\[ARGS]|\\(|:?\\s)?(?=\\{\\s{0,40}[\"'])"
            + "|(?<![\\w.-])[\\[<]?(?<other>[\\w-]{1,64})(?:\\(\\s{0,40}(?:\\w{1,40}\\s?=|[\"'])|>\\s{0,40}<\\w)");
    private static final Pattern AFTER_TAG = Pattern.compile("\\s*(?:```\\w*\\s*)?");
    private static final Pattern CLOSE = Pattern.compile(CLOSING_TAG);
    private static final Pattern XML_PARAMETER =
            Pattern.compile("\\s*<parameter(?:=| name=)\"?([\\w.-]{1,64})\"?[^<>\\n]{0,40}>");
    private static final Pattern XML_END = Pattern.compile("\\s*</(?:function|invoke)>");
    private static final Pattern BROKEN_NAME =
            Pattern.compile("\\b(?:name|tool|tool_name)[\"']?\\s?:\\s*[\"']([\\w-]+)[\"']");

    /** This accepts line breaks inside a string and Python's quotes, since neither leaves doubt about what was meant. */
    private static final JsonFactory LENIENT = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS, JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(LenientJson.MAX_DEPTH)
                    .build())
            .build();

    private static final ObjectReader ONE_VALUE =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    public record Call(String name, JsonNode arguments) {}

    /** How surely a span was written as a call. */
    enum Sign {
        /** It has markup that only a call has. */
        TAG,
        /** It has a name and arguments. */
        SHAPE,
        /** It could as well be a line of code or of a config file. */
        HINT
    }

    /** @param calls empty if it cannot be read */
    record Span(int start, int end, List<Call> calls, Sign sign) {}

    private record Value(JsonNode json, int end) {}

    private final String text;
    private final char[] characters;
    private final Map<String, JsonNode> schemas;
    /** The position from which the search continues. */
    private int position;

    private CallSyntax(String text, Map<String, JsonNode> schemas) {
        this.text = text;
        this.characters = text.toCharArray();
        this.schemas = schemas;
    }

    /** @param schemas the schema of each tool's arguments, by the tool's name */
    static List<Span> find(String text, Map<String, JsonNode> schemas) {
        return new CallSyntax(text, schemas).spans();
    }

    private List<Span> spans() {
        List<Span> spans = new ArrayList<>();
        Matcher start = START.matcher(text);
        while (start.find(position)) {
            position = start.end();
            Span span = start.group("tag") == null ? payload(start, false) : afterTag(start.start(), start.end());
            if (span != null) {
                spans.add(spans.size() < MAX_SPANS ? span : new Span(span.start(), text.length(), List.of(), Sign.TAG));
                position = spans.get(spans.size() - 1).end();
            }
        }
        return spans;
    }

    private @Nullable Span afterTag(int tagStart, int tagEnd) {
        Matcher gap = AFTER_TAG.matcher(text).region(tagEnd, text.length());
        int from = gap.lookingAt() ? gap.end() : tagEnd;
        Matcher inner = START.matcher(text).region(from, text.length());
        if (inner.lookingAt()) {
            Span span = inner.group("tag") == null ? payload(inner, true) : null;
            return span == null ? null : new Span(tagStart, span.end(), span.calls(), Sign.TAG);
        }
        // A sentence may mention the tag without making a call.
        boolean named = text.startsWith(" ", tagEnd) || text.startsWith("`", tagEnd);
        boolean opensLine = tagStart == 0 || text.charAt(tagStart - 1) == '\n';
        return opensLine || (!named && text.indexOf("</", tagEnd) > 0) ? broken(tagStart, Sign.TAG) : null;
    }

    private @Nullable Span payload(Matcher start, boolean tagged) {
        if (start.group("xml") != null) {
            return xml(start.group("xml"), start.start(), start.end());
        }
        if (start.group("json") != null) {
            return json(start.start(), tagged);
        }
        String name = start.group("named") == null ? start.group("other") : start.group("named");
        if (!tagged && !schemas.containsKey(name)) {
            return null;
        }
        Value arguments = start.group("named") == null ? null : value(start.end());
        if (arguments == null) {
            return broken(start.start(), tagged ? Sign.TAG : Sign.HINT);
        }
        int end = text.startsWith(")", arguments.end()) ? arguments.end() + 1 : arguments.end();
        return new Span(start.start(), end, List.of(new Call(name, arguments.json())), tagged ? Sign.TAG : Sign.SHAPE);
    }

    private @Nullable Span json(int start, boolean tagged) {
        Sign sign = tagged ? Sign.TAG : Sign.SHAPE;
        Value value = value(start);
        if (value == null) {
            Matcher name = BROKEN_NAME.matcher(text).region(start, Math.min(text.length(), start + HEAD_CHARACTERS));
            return tagged || (name.find() && schemas.containsKey(name.group(1))) ? broken(start, sign) : null;
        }
        position = value.end();
        JsonNode list = value.json().has("tool_calls") ? value.json().path("tool_calls") : value.json();
        List<Call> calls = new ArrayList<>();
        for (JsonNode item : list.isArray() ? list : List.of(list)) {
            Call call = call(item.has("tool_call") ? item.path("tool_call") : item);
            if (call == null) {
                return tagged || !calls.isEmpty() || lacksOnlyItsForm(item)
                        ? new Span(start, value.end(), List.of(), tagged || !calls.isEmpty() ? sign : Sign.HINT)
                        : null;
            }
            calls.add(call);
        }
        return new Span(start, value.end(), calls, sign);
    }

    private static @Nullable Call call(JsonNode item) {
        JsonNode call = item.path("function").isObject() ? item.path("function") : item;
        JsonNode name = first(call, NAME_KEYS);
        JsonNode given = first(call, ARGUMENT_KEYS);
        JsonNode arguments = given.isTextual() ? LenientJson.parse(given.asText()) : given;
        // An object with a description defines a tool, and does not call one.
        return name.isTextual() && arguments.isObject() && !call.has("description")
                ? new Call(name.asText(), arguments)
                : null;
    }

    /** Recognises a tool's name with its arguments out of place, and a tool's arguments with no name. */
    private boolean lacksOnlyItsForm(JsonNode item) {
        return schemas.containsKey(first(item, NAME_KEYS).asText())
                || schemas.values().stream()
                        .anyMatch(schema -> !schema.path("required").isEmpty()
                                && schema.path("required").valueStream().allMatch(key -> item.has(key.asText()))
                                && item.propertyStream()
                                        .allMatch(field ->
                                                schema.path("properties").has(field.getKey())));
    }

    private Span xml(String name, int start, int from) {
        Value whole = value(from);
        ObjectNode arguments = whole == null ? Json.object() : LenientJson.copy(whole.json());
        int at = whole == null ? from : whole.end();
        Matcher parameter = XML_PARAMETER.matcher(text);
        while (parameter.region(at, text.length()).lookingAt()) {
            int close = text.indexOf("</parameter>", parameter.end());
            // With a closing tag left out, one value would swallow the next.
            if (close < 0
                    || XML_PARAMETER
                            .matcher(text.substring(parameter.end(), close))
                            .find()) {
                return broken(start, Sign.TAG);
            }
            arguments.set(parameter.group(1), typed(name, parameter.group(1), text.substring(parameter.end(), close)));
            at = close + "</parameter>".length();
        }
        Matcher end = XML_END.matcher(text).region(at, text.length());
        return end.lookingAt()
                ? new Span(start, end.end(), List.of(new Call(name, arguments)), Sign.TAG)
                : broken(start, Sign.TAG);
    }

    /** In XML only the schema tells a string from JSON. One line break at each end belongs to the markup. */
    private JsonNode typed(String tool, String key, String raw) {
        String value = raw.replaceFirst("\\A\\r?\\n", "").replaceFirst("\\r?\\n\\z", "");
        JsonNode schema = schemas.getOrDefault(tool, MissingNode.getInstance());
        String type = schema.path("properties").path(key).path("type").asText("string");
        JsonNode parsed = type.equals("string")
                ? MissingNode.getInstance()
                : LenientJson.parse(value.replaceFirst("^True$", "true").replaceFirst("^False$", "false"));
        return parsed.isMissingNode() ? TextNode.valueOf(value) : parsed;
    }

    private Span broken(int start, Sign sign) {
        boolean tagged = sign == Sign.TAG;
        Matcher close = CLOSE.matcher(text);
        int lineEnd = text.indexOf('\n', start);
        int end = tagged || lineEnd < 0 ? text.length() : lineEnd;
        return new Span(start, tagged && close.find(start) ? close.end() : end, List.of(), sign);
    }

    /** Returns the object or list that starts here, or null if there is none. */
    private @Nullable Value value(int start) {
        try (JsonParser parser = LENIENT.createParser(characters, start, characters.length - start)) {
            if (parser.nextToken() == null || !parser.currentToken().isStructStart()) {
                return null;
            }
            JsonNode json = ONE_VALUE.readTree(parser);
            return new Value(json, start + (int) parser.currentLocation().getCharOffset());
        } catch (IOException e) {
            return null;
        }
    }

    private static JsonNode first(JsonNode object, List<String> keys) {
        return keys.stream().filter(object::has).findFirst().map(object::path).orElse(MissingNode.getInstance());
    }
}
