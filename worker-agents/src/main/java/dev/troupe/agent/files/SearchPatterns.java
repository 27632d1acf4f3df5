package dev.troupe.agent.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Java's regular expressions, plus the POSIX classes and word anchors of grep, which Java would read as other
 * things.
 */
public final class SearchPatterns {
    private static final String WORD = "[\\p{IsAlphabetic}\\d_]";
    private static final String WORD_START = "(?<!" + WORD + ")(?=" + WORD + ")";
    private static final String WORD_END = "(?<=" + WORD + ")(?!" + WORD + ")";

    /** Matches a quotation, an escape, a BSD word anchor, a named class, or a bracket. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\.|\\[\\[:[<>]:]]|\\[:(?<not>\\^?)(?<name>[a-z]{3,}):]|\\[\\^?]?|]");

    private SearchPatterns() {}

    /** @throws PatternSyntaxException if it is invalid */
    public static Pattern compile(String pattern, int flags) {
        StringBuilder java = new StringBuilder();
        Matcher token = TOKEN.matcher(pattern);
        int depth = 0;
        while (token.find()) {
            String text = token.group();
            if (token.group("name") != null) {
                if (depth == 0) {
                    throw new PatternSyntaxException(
                            "a POSIX class goes inside brackets, as in [" + text + "]", pattern, token.start());
                }
                text = "[" + token.group("not") + members(token.group("name"), pattern) + "]";
            } else if (text.startsWith("[[")) {
                text = text.contains("<") ? WORD_START : WORD_END;
            } else if (text.startsWith("[")) {
                depth++;
            } else if (text.equals("]")) {
                depth = Math.max(0, depth - 1);
            } else if (depth == 0 && text.equals("\\<")) {
                // In Java and Perl this anchor is an escaped sign, as in List\<String\>, so the sign matches too.
                text = "(?:" + WORD_START + "|<)";
            } else if (depth == 0 && text.equals("\\>")) {
                text = "(?:" + WORD_END + "|>)";
            }
            token.appendReplacement(java, Matcher.quoteReplacement(text));
        }
        return Pattern.compile(token.appendTail(java).toString(), flags);
    }

    /** Letters are those of every script, as for grep in a UTF-8 locale. */
    private static String members(String name, String pattern) {
        return switch (name) {
            case "alpha" -> "\\p{IsAlphabetic}";
            case "alnum" -> "\\p{IsAlphabetic}\\d";
            case "word" -> WORD;
            case "upper" -> "\\p{IsUppercase}";
            case "lower" -> "\\p{IsLowercase}";
            case "digit" -> "\\d";
            case "xdigit" -> "\\p{XDigit}";
            case "space" -> "\\s";
            case "blank" -> "\\p{Blank}";
            case "punct" -> "\\p{Punct}\\p{IsPunctuation}";
            case "cntrl" -> "\\p{Cntrl}";
            case "graph" -> "\\p{IsGraph}";
            case "print" -> "\\p{IsPrint}";
            case "ascii" -> "\\p{ASCII}";
            default -> throw new PatternSyntaxException("there is no POSIX class [:" + name + ":]", pattern, -1);
        };
    }
}
