package dev.troupe.state.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.support.io.Json;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds an event of any kind by reflection, so that no test can forget a new kind or field. */
public final class Samples {
    private Samples() {}

    /**
     * @param text the value of every string
     * @param sparse whether every nullable field is null
     */
    public static Event event(String kind, String text, boolean sparse) {
        return (Event) of(EventKinds.typeOf(kind), text, sparse);
    }

    /** Builds a sample with some components set. The fields are given as name, value, name, value. */
    public static <T extends Record> T with(Class<T> type, Object... fields) {
        Map<Object, Object> given = new HashMap<>();
        for (int i = 0; i < fields.length; i += 2) {
            given.put(fields[i], fields[i + 1]);
        }
        assertThat(Stream.of(type.getRecordComponents()).<Object>map(RecordComponent::getName))
                .containsAll(given.keySet());
        return type.cast(build(type, given, "sample", true));
    }

    private static Object of(Type type, String text, boolean sparse) {
        if (type instanceof ParameterizedType generic) {
            Type[] parts = generic.getActualTypeArguments();
            Object first = of(parts[0], text, sparse);
            if (generic.getRawType() == Map.class) {
                return Map.of(first, of(parts[1], text, sparse));
            }
            return generic.getRawType() == Set.class ? Set.of(first) : List.of(first);
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isRecord()) {
            return build(plain, Map.of(), text, sparse);
        }
        if (plain.isEnum()) {
            return plain.getEnumConstants()[plain.getEnumConstants().length - 1];
        }
        return switch (plain.getSimpleName()) {
            case "String" -> text;
            case "int", "Integer" -> 7;
            case "long", "Long" -> 1L << 40;
            case "double", "Double" -> 0.1;
            case "boolean", "Boolean" -> true;
            case "JsonNode", "ObjectNode" ->
                Json.object().put("text", text).put("number", 3).putNull("nothing");
            default -> throw new IllegalArgumentException("teach Samples to make a " + plain);
        };
    }

    private static Object build(Class<?> type, Map<Object, Object> given, String text, boolean sparse) {
        RecordComponent[] parts = type.getRecordComponents();
        Object[] values = new Object[parts.length];
        for (int i = 0; i < parts.length; i++) {
            if (given.containsKey(parts[i].getName())) {
                values[i] = given.get(parts[i].getName());
            } else if (!sparse || !parts[i].getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                values[i] = of(parts[i].getGenericType(), text, sparse);
            }
        }
        try {
            return type.getDeclaredConstructor(
                            Stream.of(parts).map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
