package dev.troupe.coordinator.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.document.ValueReaders;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Durations;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the value of a plan key is read, written and described. In the schemas here, single quotes stand for double ones.
 *
 * @param reader is called for an absent value too, and gives null if the key then has no value
 * @param writer gives strings, numbers, booleans, lists and maps, or null to leave the key out
 */
record ValueType<T>(
        BiFunction<DocumentNode, PlanConstraints, @Nullable T> reader,
        Function<T, @Nullable Object> writer,
        Function<PlanSchema, ObjectNode> schema) {

    static final ValueType<String> TEXT = of(DocumentNode::text, "{'type': 'string'}");
    /** Text in which YAML must not have taken a {@code #} for the start of a comment. */
    static final ValueType<String> PROSE =
            TEXT.read((node, constraints) -> node.uncut().ifPresent(DocumentNode::text));

    static final ValueType<Boolean> FLAG = of(DocumentNode::flag, "{'type': 'boolean'}");
    static final ValueType<Double> DOLLARS = of(DocumentNode::dollars, "{'type': 'number', 'minimum': 0}");
    static final ValueType<Long> DURATION = of(DocumentNode::millis, "{'type': 'string'}")
            .published("{'type': 'string', 'examples': ['90s', '10m', '1h30m']}")
            .written(Durations::exact);
    static final ValueType<List<String>> TEXTS = list(DocumentNode::texts);
    static final ValueType<List<String>> PATHS = list(ValueReaders::paths);
    static final ValueType<List<String>> GLOBS = list(ValueReaders::globs);

    /** A value that is null when absent, is written as it is, and has one schema for both audiences. */
    static <T> ValueType<T> of(Function<DocumentNode, T> reader, String schema) {
        return new ValueType<>(
                (node, constraints) -> node.ifPresent(reader), value -> value, kind -> parse(schema, ""));
    }

    /** A list of strings. A person may write one string in its place. */
    static ValueType<List<String>> list(Function<DocumentNode, List<String>> reader) {
        return of(reader, "{'type': 'array', 'items': {'type': 'string'}}")
                .published("{'type': ['string', 'array'], 'items': {'type': 'string'}}");
    }

    /** A whole number. A person may write it as 500k or 2M. */
    static <T extends Number> ValueType<T> count(long max, Function<Long, T> convert) {
        return of(node -> convert.apply(node.whole(1, max)), "{'type': 'integer'}")
                .published("{'type': ['integer', 'string'], 'minimum': 1, 'maximum': " + max
                        + ", 'pattern': '^[0-9][0-9_,.]* ?[kKmM]?$'}");
    }

    /** Text that goes through a check, which throws a {@code UserError} to refuse it. */
    static ValueType<String> checked(BiFunction<String, PlanConstraints, String> check) {
        return TEXT.read(
                (node, constraints) -> node.isPresent() ? node.parsed(t -> check.apply(t, constraints)) : null);
    }

    static Object oneOrList(List<String> values) {
        return values.size() == 1 ? values.get(0) : values;
    }

    ValueType<T> read(BiFunction<DocumentNode, PlanConstraints, @Nullable T> newReader) {
        return new ValueType<>(newReader, writer, schema);
    }

    ValueType<T> written(Function<T, @Nullable Object> newWriter) {
        return new ValueType<>(reader, newWriter, schema);
    }

    /** Gives the published schema a form of its own. A {@code %s} in it stands for the form that it had. */
    ValueType<T> published(String json) {
        return new ValueType<>(
                reader,
                writer,
                kind -> kind == PlanSchema.PUBLISHED
                        ? parse(json, schema.apply(kind).toString())
                        : schema.apply(kind));
    }

    private static ObjectNode parse(String json, String inner) {
        return (ObjectNode) Json.parse(json.replace('\'', '"').replace("%s", inner));
    }
}
