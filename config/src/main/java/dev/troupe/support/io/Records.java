package dev.troupe.support.io;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds public records by the names of their components, so that a new component breaks no caller. */
public final class Records {
    private record Shape(List<RecordComponent> components, Constructor<?> constructor) {}

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            List<RecordComponent> components = List.of(type.getRecordComponents());
            Object[] types = components.stream().map(RecordComponent::getType).toArray();
            return new Shape(
                    components,
                    Arrays.stream(type.getConstructors())
                            .filter(constructor -> Arrays.equals(constructor.getParameterTypes(), types))
                            .findFirst()
                            .orElseThrow());
        }
    };

    private Records() {}

    /** A component that is not named is null, false or 0. */
    public static <R extends Record> R create(Class<R> type, Map<String, ? extends @Nullable Object> values) {
        Shape shape = SHAPES.get(type);
        Map<String, @Nullable Object> unused = new HashMap<>(values);
        Object[] arguments = new Object[shape.components().size()];
        for (int i = 0; i < arguments.length; i++) {
            RecordComponent component = shape.components().get(i);
            Object value = unused.remove(component.getName());
            arguments[i] = value != null ? value : Array.get(Array.newInstance(component.getType(), 1), 0);
        }
        if (!unused.isEmpty()) {
            throw new IllegalArgumentException(type.getSimpleName() + " has no component " + unused.keySet());
        }
        try {
            return type.cast(shape.constructor().newInstance(arguments));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A copy of the record in which one component has another value. */
    @SuppressWarnings("unchecked")
    public static <R extends Record> R with(R original, String component, @Nullable Object value) {
        Map<String, @Nullable Object> values = values(original);
        values.put(component, value);
        return create((Class<R>) original.getClass(), values);
    }

    /** The value of each component, by its name. */
    public static Map<String, @Nullable Object> values(Record source) {
        Map<String, @Nullable Object> values = new HashMap<>();
        try {
            for (RecordComponent component : SHAPES.get(source.getClass()).components()) {
                values.put(component.getName(), component.getAccessor().invoke(source));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return values;
    }
}
