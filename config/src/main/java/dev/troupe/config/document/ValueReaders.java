package dev.troupe.config.document;

import dev.troupe.support.glob.GlobAdvice;
import dev.troupe.support.glob.Globs;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Readers for the values that plans and settings share. */
public final class ValueReaders {
    private static final Pattern SPACE_IN_CHOICE = Pattern.compile("(?<!\\\\)\\{[^{}]*, ");

    private ValueReaders() {}

    public static List<String> globs(DocumentNode node) {
        return node.items().stream()
                .map(item -> item.parsed(ValueReaders::glob))
                .toList();
    }

    private static String glob(String text) {
        Globs.of(List.of(text));
        String sign = text.startsWith("!") ? "!" : "";
        GlobAdvice.forStarsInName(text.substring(sign.length())).ifPresent(meant -> {
            throw new UserError("the glob '" + Text.line(text, 80) + "' has ** inside a name, where it does not stand"
                    + " for any folders. Did you mean '" + Text.line(sign + meant, 100) + "'?");
        });
        if (SPACE_IN_CHOICE.matcher(text).find()) {
            throw new UserError("the glob '" + Text.line(text, 80) + "' has a space after a comma, which would be part"
                    + " of the name. Did you mean '" + Text.line(text.replaceAll(", +", ","), 80) + "'?");
        }
        return text;
    }

    /** The names of environment variables. One value may list several, with commas or spaces. */
    public static List<String> variableNames(DocumentNode node) {
        for (DocumentNode item : node.items()) {
            if (item.text().contains("=")) {
                throw item.error("give the variable's name alone, and set its value in the environment, as in:"
                        + " NAME=value troupe run --env NAME");
            }
        }
        return node.texts().stream()
                .flatMap(names -> Stream.of(names.strip().split("[,\\s]+")))
                .toList();
    }

    /** Paths inside the repository, relative to its root. */
    public static List<String> paths(DocumentNode node) {
        return node.items().stream()
                .map(item -> item.parsed(ValueReaders::path))
                .toList();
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
