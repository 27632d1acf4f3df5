package dev.troupe.support.text;

import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Expands <code>${NAME}</code>, <code>${NAME:-default}</code> and <code>${env:NAME}</code> in the config of an MCP
 * server.
 */
public final class VariableReferences {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(?:env:)?([A-Za-z_]\\w*)(?::-([^}]*))?}");

    private VariableReferences() {}

    /**
     * As in a shell, a default also stands in for a variable that is set and empty.
     *
     * @throws UserError if a variable with no default is not set
     */
    public static String expand(String text, Function<String, @Nullable String> variables) {
        return REFERENCE.matcher(text).replaceAll(reference -> {
            String value = variables.apply(reference.group(1));
            if (reference.group(2) != null && (value == null || value.isEmpty())) {
                value = reference.group(2);
            }
            if (value == null) {
                throw new UserError("needs the variable " + reference.group(1) + ", which is not set");
            }
            return Matcher.quoteReplacement(value);
        });
    }
}
