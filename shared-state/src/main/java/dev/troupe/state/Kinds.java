package dev.troupe.state;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Maps events to their names and back. */
public final class Kinds {
    private static final Map<String, Class<? extends Event>> TYPES = new TreeMap<>();
    private static final Map<Class<?>, String> NAMES = new HashMap<>();

    static {
        for (Class<?> family : Event.class.getPermittedSubclasses()) {
            for (Class<?> type : family.getPermittedSubclasses()) {
                String name = type.getAnnotation(Kind.class).value();
                TYPES.put(name, type.asSubclass(Event.class));
                NAMES.put(type, name);
            }
        }
    }

    private Kinds() {}

    public static String of(Event event) {
        return requireNonNull(NAMES.get(event.getClass()));
    }

    public static Set<String> all() {
        return Collections.unmodifiableSet(TYPES.keySet());
    }

    public static @Nullable Class<? extends Event> typeOf(String kind) {
        return TYPES.get(kind);
    }
}
