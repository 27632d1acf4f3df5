package dev.troupe.config.settings;

import dev.troupe.support.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The environment variables that are withheld from commands. It finds the commands and outputs that mention one. */
public final class DroppedVariables {
    /** A here-document, an escape, a quoted string or a comment. */
    private static final Pattern SHELL_TOKEN = Pattern.compile(
            "(?s)(?<!<)<<-?[ \\t]*(?<quote>['\"\\\\]?)(?<end>\\w++)['\"]?.*?(?:\\n[ \\t]*\\k<end>(?![^\\n])|\\z)"
                    + "|\\\\.|'[^']*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|(?<!\\S)#[^\\n]*+");

    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\.");
    private static final String EXPANSION = "\\$(?:\\{[#!]?)?NAME\\b";

    /** For each program, the syntax by which it reads a variable in text that the shell does not expand. */
    private static final Map<String, String> READERS = Map.of(
            "(?:ba|da|z)?sh(?= +(?:-\\w+ +)*(?:-\\w*c\\b|<<))|eval|envsubst", EXPANSION,
            "printenv", "printenv +NAME\\b",
            "perl", "\\$ENV\\{\\W{0,2}NAME\\b",
            "python[\\d.]*", "(?:environ(?:\\.get)?|getenv)\\W{2,3}NAME\\b",
            "node|bun", "process\\.env\\W{1,3}NAME\\b",
            "ruby", "\\bENV(?:\\.fetch)?\\W{2,3}NAME\\b",
            "g?awk", "ENVIRON\\W{2,3}NAME\\b",
            "[jy]q", "(?:\\$ENV\\.|env[.(])NAME\\b");

    private final List<String> names;

    DroppedVariables(Set<String> all, Set<String> kept) {
        this.names = all.stream().filter(name -> !kept.contains(name)).sorted().toList();
    }

    /**
     * Returns the dropped variables that a bash command reads. A name that it only searches for, or sets itself, does
     * not count.
     */
    public List<String> readBy(String command) {
        return names.stream()
                .filter(name -> command.contains(name) && reads(command, name) && !sets(command, name))
                .toList();
    }

    /**
     * Returns a line that names the dropped variables which a failed command's output mentions, or "" if there are
     * none.
     */
    public String hintAfter(String output) {
        List<String> named = names.stream()
                .filter(name -> output.contains(name) && holds(output, "\\bNAME\\b", name))
                .toList();
        return named.isEmpty() ? "" : "[" + advice(named) + "]\n";
    }

    public static String advice(List<String> names) {
        return "Troupe keeps secret-looking variables from commands, so " + Text.some(names, 5)
                + (names.size() == 1 ? " is" : " are") + " not set there. The user can pass --env " + names.get(0)
                + " to let it through.";
    }

    private static boolean reads(String command, String name) {
        return holds(expandedPart(command), EXPANSION, name)
                || READERS.entrySet().stream()
                        .anyMatch(reader -> holds(command, "(?<![\\w.-])(?:" + reader.getKey() + ")\\s", name)
                                && holds(command, reader.getValue(), name));
    }

    /**
     * Whether the command sets the variable itself. {@code KEY=$KEY} and {@code KEY=${KEY:-x}} do not count, because
     * they read the missing variable.
     */
    private static boolean sets(String command, String name) {
        return holds(
                expandedPart(command),
                "(?<![^\\s;&|(])(?:NAME=(?!\"?" + EXPANSION + ")|for +NAME\\b|read(?: +[\\w-]+){0,9} +NAME\\b)",
                name);
    }

    /** Returns the command without the parts that bash takes literally, such as text in single quotes. */
    private static String expandedPart(String command) {
        return SHELL_TOKEN.matcher(command).replaceAll(token -> {
            boolean expands = token.group().startsWith("\"") || "".equals(token.group(1));
            return expands
                    ? Matcher.quoteReplacement(ESCAPE.matcher(token.group()).replaceAll(" "))
                    : " ";
        });
    }

    private static boolean holds(String text, String regex, String name) {
        return Pattern.compile(regex.replace("NAME", Pattern.quote(name)))
                .matcher(text)
                .find();
    }
}
