package dev.troupe.coordinator.plan;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.state.model.Plan;
import dev.troupe.support.io.Records;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives a plan's {@code params} their values, and fills them into its text before that is read. They are never filled
 * into a command, which gets them as variables.
 */
public final class PlanParams {
    /** Names that start with a capital are left to the variables that steer bash and the loader, such as PATH. */
    static final String NAME = "[a-z][A-Za-z0-9_]{0,63}";

    private static final int MAX_CHARACTERS = 30_000;
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{ *(" + NAME + ") *}}");
    private static final Pattern REGEX_SIGN = Pattern.compile("[\\\\.^$|?*+()\\[\\]{}]");
    /** The keys that hold prose or globs. */
    private static final Set<String> FILLED_KEYS =
            Set.of("goal", "guide", "title", "prompt", "each", "glob", "scope", "protect", "when", "read");

    private final DocumentNode root;
    private final Map<String, String> values = new TreeMap<>();
    private final Map<String, String> overrides = new TreeMap<>();

    /**
     * @param given the values of {@code --set}
     * @param earlier the values of {@code --set} that the run has had before, of which the plan need not declare all
     */
    public PlanParams(DocumentNode root, Map<String, String> given, Map<String, String> earlier) {
        this.root = root;
        Map<String, DocumentNode> declared = root.isMap() ? root.get("params").fields() : Map.of();
        for (String name : given.keySet()) {
            if (!declared.containsKey(name)) {
                throw new UserError("--set names '" + Text.line(name, 60) + "', which is not among the plan's params."
                        + Text.suggestion(name, declared.keySet()));
            }
        }
        overrides.putAll(earlier);
        overrides.putAll(given);
        declared.forEach((name, node) -> values.put(name, valueOf(name, node)));
        if (values.values().stream().mapToLong(String::length).sum() > MAX_CHARACTERS) {
            throw root.get("params")
                    .error("the params hold more than " + Text.count(MAX_CHARACTERS, "character")
                            + ". Put long text in a file beside the plan, and read it from $TROUPE_PLAN_DIR.");
        }
    }

    /** Reads the values of {@code --set}, each of which is NAME=VALUE. */
    public static Map<String, String> parse(List<String> assignments) {
        Map<String, String> given = new LinkedHashMap<>();
        for (String assignment : assignments) {
            int sign = assignment.indexOf('=');
            if (sign < 1) {
                throw new UserError("--set takes NAME=VALUE, and got '" + Text.line(assignment, 60) + "'.");
            }
            given.put(assignment.substring(0, sign), assignment.substring(sign + 1));
        }
        return given;
    }

    public Plan read(PlanReader reader) {
        if (values.isEmpty()) {
            return reader.read(root);
        }
        Map<String, DocumentNode> declared = root.get("params").fields();
        // A param may itself be called prompt or glob, and its default is no template.
        Plan plan = reader.read(root.withTexts(
                (key, node) -> declared.containsValue(node) || !(key.equals("grep") || FILLED_KEYS.contains(key))
                        ? null
                        : fill(node.textOrBlank(), key.equals("grep"))));
        return Records.with(Records.with(plan, "params", values), "overrides", overrides);
    }

    private String valueOf(String name, DocumentNode node) {
        if (!name.matches(NAME) || name.startsWith("troupe_")) {
            throw node.error("'" + Text.line(name, 60) + "' cannot be a param's name. Use letters, digits and _, start"
                    + " with a lower-case letter, and do not start with troupe_.");
        }
        String override = overrides.get(name);
        if (override == null && !node.isPresent()) {
            throw node.error("the param '" + name + "' has no default. Give it with --set " + name + "=VALUE.");
        }
        return override == null ? node.uncut().textOrBlank() : override;
    }

    private String fill(String text, boolean isRegex) {
        return PLACEHOLDER.matcher(text).replaceAll(placeholder -> {
            String value = values.get(placeholder.group(1));
            if (value == null) {
                return Matcher.quoteReplacement(placeholder.group());
            }
            return Matcher.quoteReplacement(isRegex ? REGEX_SIGN.matcher(value).replaceAll("\\\\$0") : value);
        });
    }
}
