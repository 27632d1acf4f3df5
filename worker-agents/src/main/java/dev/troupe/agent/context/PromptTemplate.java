package dev.troupe.agent.context;

import static java.util.Objects.requireNonNull;

import dev.troupe.support.io.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A prompt that is kept as a resource file, with {@code {{name}}} placeholders. */
public final class PromptTemplate {
    private static final Pattern HOLE = Pattern.compile("\\{\\{(\\w+)}}");
    private static final Map<String, PromptTemplate> LOADED = new ConcurrentHashMap<>();

    private final String text;

    private PromptTemplate(String text) {
        this.text = text;
    }

    /** The file {@code name.md} in the folder {@code prompts} of the module that uses it. */
    public static PromptTemplate named(String name) {
        return LOADED.computeIfAbsent(
                name,
                key -> new PromptTemplate(Resources.text(PromptTemplate.class, "/dev/troupe/prompts/" + key + ".md")
                        .strip()));
    }

    /**
     * Fills all placeholders in one pass, so a value that looks like one stays as it is. Each must be given a
     * value.
     */
    public String fill(Object... namesAndValues) {
        Map<Object, String> values = new HashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            values.put(namesAndValues[i], String.valueOf(namesAndValues[i + 1]));
        }
        return HOLE.matcher(text)
                .replaceAll(hole -> Matcher.quoteReplacement(requireNonNull(values.get(hole.group(1)), hole.group())));
    }
}
