package dev.troupe.cluster.protocol;

import dev.troupe.state.event.Event;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.io.Version;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What two members must agree on: Troupe's version, and the shape of every message and event. The shapes are hashed,
 * so builds from different commits refuse each other without anyone having to raise a number.
 */
public final class ProtocolVersion {
    private ProtocolVersion() {}

    public static String current() {
        Set<String> shapes = new TreeSet<>();
        Set<Class<?>> seen = new HashSet<>();
        Stream.of(Message.class, Event.class).forEach(type -> describe(type, shapes, seen));
        return "troupe/" + Version.number() + "+" + Hashes.shortOf(shapes.toString(), 8);
    }

    private static void describe(Type type, Set<String> shapes, Set<Class<?>> seen) {
        if (type instanceof ParameterizedType generic) {
            Stream.of(generic.getActualTypeArguments()).forEach(argument -> describe(argument, shapes, seen));
        } else if (type instanceof Class<?> plain && plain.getName().startsWith("dev.troupe.") && seen.add(plain)) {
            if (plain.isRecord()) {
                shapes.add(plain.getSimpleName());
                for (RecordComponent field : plain.getRecordComponents()) {
                    shapes.add(plain.getSimpleName() + "." + field.getName() + ":"
                            + field.getType().getSimpleName());
                    describe(field.getGenericType(), shapes, seen);
                }
            } else if (plain.isEnum()) {
                shapes.add(Arrays.toString(plain.getEnumConstants()));
            } else if (plain.isSealed()) {
                Stream.of(plain.getPermittedSubclasses()).forEach(member -> describe(member, shapes, seen));
            }
        }
    }
}
