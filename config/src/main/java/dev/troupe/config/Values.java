package dev.troupe.config;

import java.util.List;
import java.util.stream.Stream;

/** Readers for the values that plans and settings share. */
public final class Values {
    private Values() {}

    public static List<String> globs(Node node) {
        node.items().forEach(item -> item.parsed(glob -> Globs.of(List.of(glob))));
        return node.texts();
    }

    /** Paths inside the repository, relative to its root. */
    public static List<String> paths(Node node) {
        return node.items().stream().map(item -> item.parsed(Values::path)).toList();
    }

    private static String path(String text) {
        List<String> parts = Stream.of(text.split("/"))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toList();
        if (text.startsWith("/")
                || parts.isEmpty()
                || parts.stream().anyMatch(part -> part.equals("..") || part.equalsIgnoreCase(".git"))) {
            throw new UserError("'" + Text.line(text, 80)
                    + "' is not a path inside the repository. Give it from the repository's root, as in .env.");
        }
        return String.join("/", parts);
    }
}
