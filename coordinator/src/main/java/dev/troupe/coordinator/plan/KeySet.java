package dev.troupe.coordinator.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Records;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one level of a plan, and the record that holds their values.
 *
 * @param required the keys that the schemas demand
 * @param writtenFirst the keys that lead in a written plan. The others follow in the order of their declaration.
 */
record KeySet<R extends Record>(
        Class<R> type, List<PlanKey<?>> keys, List<String> required, List<String> writtenFirst) {

    static <R extends Record> KeySet<R> of(Class<R> type, PlanKey<?>... keys) {
        return new KeySet<>(type, List.of(keys), List.of(), List.of());
    }

    KeySet<R> requiring(String... names) {
        return new KeySet<>(type, keys, List.of(names), writtenFirst);
    }

    KeySet<R> writingFirst(String... names) {
        return new KeySet<>(type, keys, required, List.of(names));
    }

    /** These keys as the value of a key of the level above. */
    ValueType<R> asValue() {
        return new ValueType<>((node, rules) -> node.isPresent() ? read(node, rules) : null, this::write, this::schema);
    }

    R read(DocumentNode node, PlanConstraints rules) {
        node.allowOnly(keys.stream().map(PlanKey::name).toList());
        Map<String, @Nullable Object> values = new HashMap<>();
        for (PlanKey<?> key : keys) {
            if (key.component() != null) {
                values.put(key.component(), key.type().reader().apply(node.get(key.name()), rules));
            }
        }
        return Records.create(type, values);
    }

    Map<String, @Nullable Object> write(R source) {
        Map<String, @Nullable Object> values = Records.values(source);
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        writtenFirst.forEach(name -> fields.put(name, null));
        for (PlanKey<?> key : keys) {
            Object value = key.component() == null ? source : values.get(key.component());
            Object written = value == null ? null : key.write(value);
            // A list is copied, or YAML would turn a second use of the same one into an alias.
            fields.put(key.name(), written instanceof List<?> list ? new ArrayList<>(list) : written);
        }
        fields.values().removeIf(Objects::isNull);
        return fields;
    }

    ObjectNode schema(PlanSchema kind) {
        ObjectNode schema = Json.object().put("type", "object");
        if (kind == PlanSchema.PUBLISHED) {
            schema.put("additionalProperties", false);
        }
        ObjectNode properties = schema.putObject("properties");
        for (PlanKey<?> key : keys) {
            ObjectNode property = key.schema(kind);
            if (property != null) {
                properties.set(key.name(), property);
            }
        }
        required.forEach(name -> schema.withArrayProperty("required").add(name));
        return schema;
    }
}
