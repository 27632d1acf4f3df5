package dev.troupe.agent.model.recovery;

import dev.troupe.support.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The names that models have learnt elsewhere for our tools and arguments. They get a hint, and nothing is guessed. */
public final class ToolAliases {
    /** Each is a regular expression over a name in lower case, with letters alone. */
    private static final Map<String, String> OTHER_NAMES = Map.ofEntries(
            Map.entry("read", "(read|view|open|cat|get)(file)?|ls|list(dir|directory)"),
            Map.entry("grep", "(grep|search|rg)(search|files?|code|text)?"),
            Map.entry("glob", "(find|list)(files?)?|filesearch"),
            Map.entry("edit", "(edit|modify|update|patch|replace|replacein)(file|text)?|strreplace.*|applypatch"),
            Map.entry("write", "(write|create|save|writeto)(file)?"),
            Map.entry("bash", "sh|shell|terminal|(run|exec|execute)(bash|shell|terminal)?(command|cmd)?"),
            Map.entry("path", "(target|absolute)?(file|dir|directory|folder)?(path|name)?s?"),
            Map.entry("old", "(old|original|search|find|from|before)(string|str|text|content|value)?"),
            Map.entry("new", "(new|replace|replacement|to|after)(string|str|text|content|value|with)?"),
            Map.entry("all", "replaceall|global"),
            Map.entry("content", "(file|new)?(contents?|text)|data|body|code"),
            Map.entry("pattern", "query|regexp?|search|text|glob"),
            Map.entry("command", "cmd|commands|script|code"),
            Map.entry("offset", "start(line)?|line"),
            Map.entry("limit", "(max|num)?lines|count"),
            Map.entry("text", "note|message|content"),
            Map.entry("query", "sql"),
            Map.entry("prompt", "question|task"));

    private ToolAliases() {}

    /** " Did you mean 'x'?", or "". */
    public static String hint(String given, List<String> known) {
        String bare = Text.clip(given.substring(given.lastIndexOf('.') + 1), 60).toLowerCase(Locale.ROOT);
        String letters = bare.replaceAll("[^a-z]", "");
        return known.stream()
                .filter(name -> !letters.isEmpty() && letters.matches(OTHER_NAMES.getOrDefault(name, "")))
                .findFirst()
                .map(name -> " Did you mean '" + name + "'?")
                .orElseGet(() -> Text.suggestion(bare, known));
    }
}
