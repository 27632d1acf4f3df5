package dev.troupe.state.event;

import static java.util.Objects.requireNonNull;

import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Maps events to their names and back. */
public final class EventKinds {
    private static final Map<String, Class<? extends Event>> TYPES = new TreeMap<>();
    private static final Map<Class<?>, String> NAMES = new HashMap<>();

    static {
        for (Class<?> family : Event.class.getPermittedSubclasses()) {
            for (Class<?> type : family.getPermittedSubclasses()) {
                String name = type.getAnnotation(EventKind.class).value();
                TYPES.put(name, type.asSubclass(Event.class));
                NAMES.put(type, name);
            }
        }
    }

    private EventKinds() {}

    public static String of(Event event) {
        return requireNonNull(NAMES.get(event.getClass()));
    }

    public static Set<String> all() {
        return Collections.unmodifiableSet(TYPES.keySet());
    }

    /**
     * Returns the kind of this name, or all kinds with this prefix, such as {@code tool}. An unknown name is a {@link
     * UserError}.
     */
    public static Set<String> matching(String name) {
        Set<String> kinds = new TreeSet<>(TYPES.keySet());
        kinds.removeIf(kind -> !kind.equals(name) && !kind.startsWith(name + "."));
        if (kinds.isEmpty()) {
            throw new UserError(
                    "there is no kind of event '" + Text.line(name, 40) + "'. The kinds: " + String.join(", ", all()));
        }
        return kinds;
    }

    public static @Nullable Class<? extends Event> typeOf(String kind) {
        return TYPES.get(kind);
    }
}
