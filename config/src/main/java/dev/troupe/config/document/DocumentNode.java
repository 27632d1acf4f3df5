package dev.troupe.config.document;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A value in a plan, a config file or a flag, with the place where it was written.
 *
 * <p>Scalars stay text until a reader asks for a type, so {@code run: true} is the command {@code true} and
 * {@code id: no} is the id {@code no}. Every reader throws a {@link UserError} that names the place.
 */
public final class DocumentNode {
    private static final Pattern WHOLE = Pattern.compile("\\+?(\\d{1,15}|\\d{1,3}([_,]\\d{3}){1,4})(\\.0{1,2})?");
    private static final Pattern SCALED = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,6})?) ?([kKmM])");
    private static final Pattern DECIMAL = Pattern.compile("\\$?(\\d{1,9}(\\.\\d{0,20})?|\\.\\d{1,20})([eE]-?\\d)?");

    private final String place;
    /** The start of an error about this value, such as "per: ". It is empty until the value is looked up by its key. */
    private final String label;

    private final @Nullable String text;
    private final @Nullable List<DocumentNode> items;
    private final @Nullable Map<String, DocumentNode> fields;
    /** Gives the error for text that YAML took for syntax, or null. An anchor is judged once the file has been read. */
    private final Supplier<@Nullable String> loss;

    /** Whether the text was written in quotes, so that it is no number or boolean. */
    private final boolean quoted;

    private DocumentNode(
            String place,
            @Nullable String text,
            @Nullable List<DocumentNode> items,
            @Nullable Map<String, DocumentNode> fields) {
        this(place, "", text, items, fields, () -> null, false);
    }

    private DocumentNode(
            String place,
            String label,
            @Nullable String text,
            @Nullable List<DocumentNode> items,
            @Nullable Map<String, DocumentNode> fields,
            Supplier<@Nullable String> loss,
            boolean quoted) {
        this.quoted = quoted;
        this.loss = loss;
        this.place = place;
        this.label = label;
        this.text = text;
        this.items = items;
        this.fields = fields;
    }

    /** A scalar, or an absent value if {@code text} is null. */
    public static DocumentNode scalar(String place, @Nullable String text) {
        return new DocumentNode(place, text, null, null);
    }

    static DocumentNode quoted(String place, String text) {
        return new DocumentNode(place, "", text, null, null, () -> null, true);
    }

    public static DocumentNode list(String place, List<DocumentNode> items) {
        return new DocumentNode(place, null, List.copyOf(items), null);
    }

    static DocumentNode map(String place, Map<String, DocumentNode> fields) {
        return new DocumentNode(place, null, null, Collections.unmodifiableMap(fields));
    }

    /**
     * Wraps JSON that came from no file, such as a tool's arguments. Errors name a path in place of a line, as in
     * {@code plan.tasks[2].id}.
     */
    public static DocumentNode of(String place, JsonNode json) {
        if (json.isObject()) {
            Map<String, DocumentNode> fields = new LinkedHashMap<>();
            json.properties()
                    .forEach(field -> fields.put(field.getKey(), of(place + "." + field.getKey(), field.getValue())));
            return map(place, fields);
        }
        if (json.isArray()) {
            return list(
                    place,
                    IntStream.range(0, json.size())
                            .mapToObj(i -> of(place + "[" + i + "]", json.get(i)))
                            .toList());
        }
        if (json.isFloatingPointNumber() && Double.isFinite(json.doubleValue())) {
            return scalar(place, json.decimalValue().toPlainString());
        }
        return scalar(place, json.isNull() ? null : json.asText());
    }

    DocumentNode at(String newPlace) {
        return new DocumentNode(newPlace, "", text, items, fields, loss, quoted);
    }

    DocumentNode withLoss(Supplier<@Nullable String> error) {
        return new DocumentNode(place, label, text, items, fields, error, quoted);
    }

    /** This value, unless YAML has dropped a part of it as a comment or an anchor, which prose seldom means. */
    public DocumentNode uncut() {
        String error = loss.get();
        if (error != null) {
            throw new UserError(error);
        }
        return this;
    }

    /**
     * Returns this document with other texts in it. Each value keeps its place, so errors still give the line.
     *
     * @param change takes a text's nearest key and the text's node, and gives the new text, or null to keep it
     */
    public DocumentNode withTexts(BiFunction<String, DocumentNode, @Nullable String> change) {
        return withTexts("", change, new IdentityHashMap<>());
    }

    /** @param changed the lists and maps that are done, so that one with many aliases is visited once for each key */
    private DocumentNode withTexts(
            String key,
            BiFunction<String, DocumentNode, @Nullable String> change,
            Map<DocumentNode, Map<String, DocumentNode>> changed) {
        if (items == null && fields == null) {
            String other = text == null ? null : change.apply(key, this);
            return other == null ? this : new DocumentNode(place, label, other, null, null, loss, quoted);
        }
        Map<String, DocumentNode> byKey = changed.computeIfAbsent(this, node -> new LinkedHashMap<>());
        DocumentNode result = byKey.get(key);
        if (result == null && items != null) {
            result = list(
                    place,
                    items.stream()
                            .map(item -> item.withTexts(key, change, changed))
                            .toList());
        } else if (result == null) {
            Map<String, DocumentNode> others = new LinkedHashMap<>();
            fields().forEach((name, value) -> others.put(name, value.withTexts(name, change, changed)));
            result = map(place, others);
        }
        byKey.put(key, result);
        return result;
    }

    public UserError error(String problem) {
        return new UserError(place + ": " + problem);
    }

    public boolean isPresent() {
        return text != null || items != null || fields != null;
    }

    public boolean isMap() {
        return fields != null;
    }

    /** The fields in the order written. An absent value has none. */
    public Map<String, DocumentNode> fields() {
        if (fields == null && isPresent()) {
            throw expected("keys with values (key: value)");
        }
        return fields == null ? Map.of() : fields;
    }

    /** Refuses every key but these. */
    public void allowOnly(Collection<String> keys) {
        fields().forEach((key, value) -> {
            if (!keys.contains(key)) {
                String hint = Text.suggestion(key, keys);
                throw value.error("unknown key '" + Text.line(key, 60) + "'."
                        + (hint.isEmpty() ? " The keys here are " + String.join(", ", keys) + "." : hint));
            }
        });
    }

    /** The value under a key, which may be absent. */
    public DocumentNode get(String key) {
        DocumentNode value = fields().getOrDefault(key, scalar(place, null));
        return value.labelled(value.place.endsWith("." + key) ? "" : key + ": ");
    }

    private DocumentNode labelled(String newLabel) {
        return new DocumentNode(place, newLabel, text, items, fields, loss, quoted);
    }

    /** Reads this value if it is present. */
    public <T> @Nullable T ifPresent(Function<DocumentNode, T> reader) {
        return isPresent() ? reader.apply(this) : null;
    }

    /** The items of a list. One value counts as a list of one, and an absent value as an empty list. */
    public List<DocumentNode> items() {
        if (items != null) {
            return label.isEmpty()
                    ? items
                    : items.stream().map(item -> item.labelled(label)).toList();
        }
        return isPresent() ? List.of(this) : List.of();
    }

    /** Returns the text, and refuses one that is blank. */
    public String text() {
        if (text == null || text.isBlank()) {
            throw expected(isMap() ? "text (put it in quotes if it holds ': ' or starts with '{')" : "text");
        }
        if (text.indexOf('\0') >= 0) {
            throw error("the text holds a NUL character. Remove it.");
        }
        return text;
    }

    /** Returns the text even if it is blank, which an argument or a variable's value may be. */
    public String textOrBlank() {
        return text != null && text.isBlank() ? text : text();
    }

    public List<String> texts() {
        return items().stream().map(DocumentNode::text).toList();
    }

    /** Reads a whole number, written like {@code 64000}, {@code 64,000}, {@code 500k} or {@code 1.5M}. */
    public long whole(long min, long max) {
        long number = wholeOf(text == null ? "" : text.strip());
        if (number < min || number > max) {
            throw expected("a whole number from " + min + " to " + Text.number(max));
        }
        return number;
    }

    /** Returns -1 if the text is not a whole number. */
    private static long wholeOf(String text) {
        Matcher scaled = SCALED.matcher(text);
        if (scaled.matches()) {
            BigDecimal number = new BigDecimal(scaled.group(1))
                    .movePointRight(scaled.group(2).equalsIgnoreCase("k") ? 3 : 6);
            return number.stripTrailingZeros().scale() > 0 ? -1 : number.longValue();
        }
        Matcher digits = WHOLE.matcher(text);
        return digits.matches() ? Long.parseLong(digits.group(1).replaceAll("[_,]", "")) : -1;
    }

    /** An amount of US dollars, zero or more. */
    public double dollars() {
        if (text == null || !DECIMAL.matcher(text.strip()).matches()) {
            throw expected("an amount of dollars, such as 1.50");
        }
        return Double.parseDouble(text.strip().replace("$", ""));
    }

    /** Reads a boolean. An absent value is false. */
    public boolean flag() {
        return isPresent()
                && switch (text == null ? "" : text.strip().toLowerCase(Locale.ROOT)) {
                    case "true", "yes", "on", "1" -> true;
                    case "false", "no", "off", "0" -> false;
                    default -> throw expected("true or false");
                };
    }

    public long millis() {
        return parsed(Durations::parseMillis);
    }

    /** Returns the enum constant that this value names, in upper or lower case. */
    public <E extends Enum<E>> E choice(Class<E> type) {
        List<E> choices = List.of(type.getEnumConstants());
        return choices.stream()
                .filter(choice -> text != null
                        && choice.name().equalsIgnoreCase(text.strip().replace('-', '_')))
                .findFirst()
                .orElseThrow(() -> expected("one of "
                        + choices.stream()
                                .map(choice -> Text.label(choice).replace('_', '-'))
                                .collect(joining(", "))));
    }

    /** This value as JSON. Text with no quotes is a number or a boolean if JSON would read it as one. */
    public JsonNode json() {
        if (fields != null) {
            ObjectNode object = Json.object();
            fields.forEach((key, value) -> object.set(key, value.json()));
            return object;
        }
        if (items != null) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(items.stream().map(DocumentNode::json).toList());
        }
        if (text == null) {
            return NullNode.getInstance();
        }
        boolean literal = text.matches("(?i)true|false|-?(0|[1-9]\\d{0,30})(\\.\\d{1,30})?(e[+-]?\\d{1,2})?");
        return literal && !quoted ? Json.parse(text.toLowerCase(Locale.ROOT)) : TextNode.valueOf(text);
    }

    /** Runs a parser on the text, and adds this place to its {@link UserError}. */
    public <T> T parsed(Function<String, T> parser) {
        String value = text();
        try {
            return parser.apply(value);
        } catch (UserError e) {
            throw new UserError(place + ": " + label + e.getMessage(), e);
        }
    }

    private UserError expected(String what) {
        String found = "nothing";
        if (text != null) {
            found = "'" + Text.line(text, 60) + "'";
        } else if (isPresent()) {
            found = isMap() ? "keys with values" : "a list";
        }
        return error(label + "expected " + what + ", found " + found + ".");
    }
}
